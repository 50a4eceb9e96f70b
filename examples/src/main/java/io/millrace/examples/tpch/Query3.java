package io.millrace.examples.tpch;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;
import java.math.BigDecimal;
import java.time.LocalDate;

/** Shipping priority: one market segment's ten orders with the most revenue yet to be shipped. */
final class Query3 {
  private static final LocalDate DAY = LocalDate.of(1995, 3, 15);

  private record Customer(long custKey, String mktSegment) {}

  private record Purchase(long orderKey, long custKey, LocalDate orderDate, int shipPriority) {}

  private record Item(
      long orderKey, BigDecimal extendedPrice, BigDecimal discount, LocalDate shipDate) {
    BigDecimal revenue() {
      return Tables.discounted(extendedPrice, discount);
    }
  }

  record Row(long orderKey, BigDecimal revenue, LocalDate orderDate, int shipPriority) {
    Row(BigDecimal revenue, Purchase order) {
      this(order.orderKey(), revenue, order.orderDate(), order.shipPriority());
    }

    Row plus(Row other) {
      return new Row(orderKey, revenue.add(other.revenue), orderDate, shipPriority);
    }
  }

  private Query3() {}

  static Dataset<Row> over(Tables tables) {
    KeyedDataset<Long, Customer> builders =
        tables
            .customers(Customer.class)
            .filter(customer -> "BUILDING".equals(customer.mktSegment()))
            .keyBy(Customer::custKey);
    KeyedDataset<Long, Purchase> orders =
        tables
            .orders(Purchase.class)
            .filter(order -> order.orderDate().isBefore(DAY))
            .keyBy(Purchase::custKey)
            .semiJoin(builders)
            .values()
            .keyBy(Purchase::orderKey);
    return tables
        .lineItems(Item.class)
        .filter(item -> item.shipDate().isAfter(DAY))
        .keyBy(Item::orderKey)
        .join(orders, (item, order) -> new Row(item.revenue(), order))
        .reduce(Row::plus)
        .values()
        .top(10, Order.byDescending(Row::revenue).thenBy(Row::orderDate));
  }
}
