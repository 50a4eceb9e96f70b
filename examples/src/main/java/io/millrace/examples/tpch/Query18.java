package io.millrace.examples.tpch;

import static io.millrace.dataflow.Aggregates.sumDecimal;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;
import java.math.BigDecimal;
import java.time.LocalDate;

/** Large volume customers: the hundred dearest orders for more than 300 units. */
final class Query18 {
  private static final BigDecimal LARGE = BigDecimal.valueOf(300);

  private record Item(long orderKey, BigDecimal quantity) {}

  private record Purchase(
      long orderKey, long custKey, BigDecimal totalPrice, LocalDate orderDate) {}

  private record LargeOrder(Purchase order, BigDecimal quantity) {}

  private record Customer(long custKey, String name) {}

  record Row(
      String name,
      long custKey,
      long orderKey,
      LocalDate orderDate,
      BigDecimal totalPrice,
      BigDecimal quantity) {}

  private Query18() {}

  static Dataset<Row> over(Tables tables) {
    KeyedDataset<Long, BigDecimal> largeQuantities =
        tables
            .lineItems(Item.class)
            .keyBy(Item::orderKey)
            .aggregate(sumDecimal(Item::quantity))
            .filter((order, quantity) -> quantity.compareTo(LARGE) > 0);
    KeyedDataset<Long, LargeOrder> largeOrders =
        tables
            .orders(Purchase.class)
            .keyBy(Purchase::orderKey)
            .join(largeQuantities, LargeOrder::new)
            .values()
            .keyBy(large -> large.order().custKey());
    return tables
        .customers(Customer.class)
        .keyBy(Customer::custKey, Customer::name)
        .join(largeOrders, Query18::row)
        .values()
        .top(100, Order.byDescending(Row::totalPrice).thenBy(Row::orderDate));
  }

  private static Row row(String customer, LargeOrder large) {
    Purchase order = large.order();
    return new Row(
        customer,
        order.custKey(),
        order.orderKey(),
        order.orderDate(),
        order.totalPrice(),
        large.quantity());
  }
}
