package io.millrace.examples.tpch;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;

/** Customer distribution: how many customers have each number of ordinary orders, none included. */
final class Query13 {
  private static final String SPECIAL = "special";

  private record Customer(long custKey) {}

  private record Purchase(long custKey, String comment) {
    /** SQL's {@code NOT LIKE '%special%requests%'}. */
    boolean isOrdinary() {
      int special = comment.indexOf(SPECIAL);
      return special < 0 || comment.indexOf("requests", special + SPECIAL.length()) < 0;
    }
  }

  record Row(long orders, long customers) {}

  private Query13() {}

  static Dataset<Row> over(Tables tables) {
    KeyedDataset<Long, Long> orderCounts =
        tables.orders(Purchase.class).filter(Purchase::isOrdinary).keyBy(Purchase::custKey).count();
    return tables
        .customers(Customer.class)
        .keyBy(Customer::custKey)
        .leftJoin(orderCounts, (customer, orders) -> orders.orElse(0L))
        .values()
        .keyBy(orders -> orders)
        .count()
        .map(Row::new)
        .sort(Order.byDescending(Row::customers).thenByDescending(Row::orders));
  }
}
