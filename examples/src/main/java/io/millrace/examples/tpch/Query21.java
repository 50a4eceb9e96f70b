package io.millrace.examples.tpch;

import static io.millrace.dataflow.Aggregates.countIf;
import static io.millrace.dataflow.Aggregates.into;
import static io.millrace.dataflow.Aggregates.maxLong;
import static io.millrace.dataflow.Aggregates.minLong;
import static io.millrace.dataflow.Aggregates.sumLong;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;
import java.time.LocalDate;

/** Suppliers who kept orders waiting: those in Saudi Arabia who alone of several were late. */
final class Query21 {
  private record Item(long orderKey, long suppKey, LocalDate commitDate, LocalDate receiptDate) {
    boolean isLate() {
      return receiptDate.isAfter(commitDate);
    }
  }

  /** The ranges of an order's supplier keys, which answer both of SQL's subqueries in one pass. */
  private record Delivery(long least, long most, long leastLate, long mostLate, long lateItems) {
    boolean hasOneLateSupplierOfSeveral() {
      return least != most && leastLate == mostLate;
    }
  }

  private record Purchase(long orderKey, String orderStatus) {}

  private record Supplier(long suppKey, String name, int nationKey) {}

  private record Nation(int nationKey, String name) {}

  record Row(String supplier, long lateItems) {}

  private Query21() {}

  static Dataset<Row> over(Tables tables) {
    KeyedDataset<Long, Purchase> finishedOrders =
        tables
            .orders(Purchase.class)
            .filter(order -> "F".equals(order.orderStatus()))
            .keyBy(Purchase::orderKey);
    return deliveries(tables)
        .filter((order, delivery) -> delivery.hasOneLateSupplierOfSeveral())
        .semiJoin(finishedOrders)
        .values()
        .keyBy(Delivery::leastLate, Delivery::lateItems)
        .join(saudiSuppliers(tables), (lateItems, name) -> new Row(name, lateItems))
        .values()
        .keyBy(Row::supplier)
        .aggregate(sumLong(Row::lateItems))
        .map(Row::new)
        .top(100, Order.byDescending(Row::lateItems).thenBy(Row::supplier));
  }

  private static KeyedDataset<Long, Delivery> deliveries(Tables tables) {
    return tables
        .lineItems(Item.class)
        .keyBy(Item::orderKey)
        .aggregate(
            into(
                Delivery.class,
                minLong(Item::suppKey),
                maxLong(Item::suppKey),
                minLong(item -> item.isLate() ? item.suppKey() : Long.MAX_VALUE),
                maxLong(item -> item.isLate() ? item.suppKey() : Long.MIN_VALUE),
                countIf(Item::isLate)));
  }

  private static KeyedDataset<Long, String> saudiSuppliers(Tables tables) {
    Dataset<Nation> saudiArabia =
        tables.nations(Nation.class).filter(nation -> "SAUDI ARABIA".equals(nation.name()));
    return tables
        .suppliers(Supplier.class)
        .keyBy(Supplier::nationKey)
        .semiJoin(saudiArabia.keyBy(Nation::nationKey))
        .values()
        .keyBy(Supplier::suppKey, Supplier::name);
  }
}
