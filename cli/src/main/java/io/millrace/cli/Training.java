package io.millrace.cli;

import static io.millrace.dataflow.Aggregates.count;
import static io.millrace.dataflow.Aggregates.into;
import static io.millrace.dataflow.Aggregates.maxLong;
import static io.millrace.dataflow.Aggregates.mean;
import static io.millrace.dataflow.Aggregates.sumDecimal;
import static io.millrace.dataflow.Aggregates.sumLong;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.io.Csv;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;

/**
 * Loads the classes that common dataflow programs need, for the launcher to archive, and then runs
 * a command as {@link Main} does: one JVM for both costs far less than two. It writes in its
 * working directory.
 */
public final class Training {
  record Sale(long id, String shop, BigDecimal price, double weight, LocalDate day) {}

  record Totals(long sales, long idSum, long lastId, BigDecimal revenue, double meanWeight) {}

  private Training() {}

  public static void main(String[] command) throws IOException {
    Logging.configure();
    ConfigurationDefaults.install(List.of());
    Files.writeString(
        Path.of("sales"),
        "id,shop,price,weight,day\n1,a,1.50,2.5,2020-01-02\n2,b,3,1,2020-01-03\n");
    try (Dataflow flow = Dataflow.create(new String[] {"-Dmillrace.home=dataflow-home"})) {
      text(flow.readLines("sales"));
      records(flow.read(Csv.of(Sale.class).from("sales")));
    }
    Main.main(command);
  }

  private static void text(Dataset<String> lines) {
    lines
        .flatMap(line -> List.of(line.split(",", -1)))
        .<String>mapMulti((word, words) -> words.emit(word))
        .keyBy(word -> word)
        .count()
        .map((word, count) -> word + "\t" + count)
        .sort()
        .writeLines("words");
  }

  private static void records(Dataset<Sale> sales) {
    KeyedDataset<Long, Sale> byId = sales.filter(sale -> sale.id() > 0).keyBy(Sale::id).cache();
    byId.mapGroups((id, group) -> group.iterator().next())
        .iterate(2, state -> state.leftJoin(byId, (sale, same) -> sale).reduce((a, b) -> a))
        .semiJoin(byId)
        .join(byId, (sale, same) -> sale)
        .values()
        .keyBy(Sale::shop)
        .aggregate(
            into(
                Totals.class,
                count(),
                sumLong(Sale::id),
                maxLong(Sale::id),
                sumDecimal(Sale::price),
                mean(Sale::weight)))
        .values()
        .top(1, Order.byDescending(Totals::revenue).thenBy(Totals::sales))
        .write(Csv.of(Totals.class).to("totals"));
  }
}
