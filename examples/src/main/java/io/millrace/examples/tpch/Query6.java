package io.millrace.examples.tpch;

import static io.millrace.dataflow.Aggregates.sumDecimal;

import io.millrace.dataflow.Dataset;
import java.math.BigDecimal;
import java.time.LocalDate;

/** Revenue change: what discounts of about 6% on small quantities cost in 1994. */
final class Query6 {
  private static final BigDecimal LEAST_DISCOUNT = new BigDecimal("0.05");
  private static final BigDecimal MOST_DISCOUNT = new BigDecimal("0.07");
  private static final BigDecimal LARGE_QUANTITY = BigDecimal.valueOf(24);

  private record Item(
      BigDecimal quantity, BigDecimal extendedPrice, BigDecimal discount, LocalDate shipDate) {
    boolean qualifies() {
      return shipDate.getYear() == 1994
          && discount.compareTo(LEAST_DISCOUNT) >= 0
          && discount.compareTo(MOST_DISCOUNT) <= 0
          && quantity.compareTo(LARGE_QUANTITY) < 0;
    }
  }

  record Row(BigDecimal revenue) {}

  private Query6() {}

  static Dataset<Row> over(Tables tables) {
    return tables
        .lineItems(Item.class)
        .filter(Item::qualifies)
        // With one key for all, the sum stays a dataset; Dataset.aggregate would run at once.
        .keyBy(item -> true)
        .aggregate(sumDecimal(item -> item.extendedPrice().multiply(item.discount())))
        .values()
        .map(Row::new);
  }
}
