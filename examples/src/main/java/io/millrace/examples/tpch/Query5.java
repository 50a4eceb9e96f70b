package io.millrace.examples.tpch;

import static io.millrace.dataflow.Aggregates.sumDecimal;

import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;
import java.math.BigDecimal;
import java.time.LocalDate;

/** Local supplier volume: each Asian nation's revenue in 1994 from its own customers. */
final class Query5 {
  private record Region(int regionKey, String name) {}

  private record Nation(int nationKey, String name, int regionKey) {}

  private record Customer(long custKey, int nationKey) {}

  private record Supplier(long suppKey, int nationKey) {}

  private record Purchase(long orderKey, long custKey, LocalDate orderDate) {}

  private record Destination(long orderKey, int nationKey) {}

  private record Item(long orderKey, long suppKey, BigDecimal extendedPrice, BigDecimal discount) {}

  /** A sale is local if the supplier that it would take, one of the customer's nation, exists. */
  private record Sale(Supplier ifLocal, BigDecimal revenue) {
    Sale(Item item, int customerNation) {
      this(
          new Supplier(item.suppKey(), customerNation),
          Tables.discounted(item.extendedPrice(), item.discount()));
    }
  }

  record Row(String nation, BigDecimal revenue) {}

  private Query5() {}

  static Dataset<Row> over(Tables tables) {
    KeyedDataset<Integer, String> nations = asianNations(tables);
    KeyedDataset<Long, Integer> customerNations =
        tables
            .customers(Customer.class)
            .keyBy(Customer::nationKey)
            .semiJoin(nations)
            .values()
            .keyBy(Customer::custKey, Customer::nationKey);
    KeyedDataset<Long, Integer> orderNations =
        tables
            .orders(Purchase.class)
            .filter(order -> order.orderDate().getYear() == 1994)
            .keyBy(Purchase::custKey, Purchase::orderKey)
            .join(customerNations, Destination::new)
            .values()
            .keyBy(Destination::orderKey, Destination::nationKey);
    return tables
        .lineItems(Item.class)
        .keyBy(Item::orderKey)
        .join(orderNations, (item, nation) -> new Sale(item, nation))
        .values()
        .keyBy(Sale::ifLocal)
        .semiJoin(tables.suppliers(Supplier.class).keyBy(supplier -> supplier))
        .values()
        .keyBy(sale -> sale.ifLocal().nationKey())
        .aggregate(sumDecimal(Sale::revenue))
        .join(nations, (revenue, name) -> new Row(name, revenue))
        .values()
        .sort(Order.byDescending(Row::revenue));
  }

  private static KeyedDataset<Integer, String> asianNations(Tables tables) {
    Dataset<Region> asia =
        tables.regions(Region.class).filter(region -> "ASIA".equals(region.name()));
    return tables
        .nations(Nation.class)
        .keyBy(Nation::regionKey)
        .semiJoin(asia.keyBy(Region::regionKey))
        .values()
        .keyBy(Nation::nationKey, Nation::name);
  }
}
