package io.millrace.examples.tpch;

import static io.millrace.dataflow.Aggregates.count;
import static io.millrace.dataflow.Aggregates.into;
import static io.millrace.dataflow.Aggregates.sumDecimal;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Order;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;

/** Pricing summary: totals and means of the items shipped, by return flag and status. */
final class Query1 {
  private static final LocalDate LAST_DAY = LocalDate.of(1998, 12, 1).minusDays(90);

  private record Item(
      BigDecimal quantity,
      BigDecimal extendedPrice,
      BigDecimal discount,
      BigDecimal tax,
      String returnFlag,
      String lineStatus,
      LocalDate shipDate) {
    BigDecimal discounted() {
      return Tables.discounted(extendedPrice, discount);
    }

    BigDecimal charge() {
      return discounted().multiply(BigDecimal.ONE.add(tax));
    }
  }

  private record Group(String returnFlag, String lineStatus) {}

  private record Sums(
      BigDecimal quantity,
      BigDecimal price,
      BigDecimal discounted,
      BigDecimal charge,
      BigDecimal discount,
      long items) {
    BigDecimal mean(BigDecimal sum) {
      return sum.divide(BigDecimal.valueOf(items), MathContext.DECIMAL64);
    }
  }

  record Row(
      String returnFlag,
      String lineStatus,
      BigDecimal sumQuantity,
      BigDecimal sumBasePrice,
      BigDecimal sumDiscountedPrice,
      BigDecimal sumCharge,
      BigDecimal meanQuantity,
      BigDecimal meanPrice,
      BigDecimal meanDiscount,
      long items) {}

  private Query1() {}

  static Dataset<Row> over(Tables tables) {
    return tables
        .lineItems(Item.class)
        .filter(item -> !item.shipDate().isAfter(LAST_DAY))
        .keyBy(item -> new Group(item.returnFlag(), item.lineStatus()))
        .aggregate(
            into(
                Sums.class,
                sumDecimal(Item::quantity),
                sumDecimal(Item::extendedPrice),
                sumDecimal(Item::discounted),
                sumDecimal(Item::charge),
                sumDecimal(Item::discount),
                count()))
        .map(Query1::row)
        .sort(Order.by(Row::returnFlag).thenBy(Row::lineStatus));
  }

  private static Row row(Group group, Sums sums) {
    return new Row(
        group.returnFlag(),
        group.lineStatus(),
        sums.quantity(),
        sums.price(),
        sums.discounted(),
        sums.charge(),
        sums.mean(sums.quantity()),
        sums.mean(sums.price()),
        sums.mean(sums.discount()),
        sums.items());
  }
}
