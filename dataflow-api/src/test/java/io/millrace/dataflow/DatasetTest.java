package io.millrace.dataflow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.io.BadRow;
import io.millrace.dataflow.io.Csv;
import io.millrace.dataflow.io.JsonLines;
import io.millrace.dataflow.io.Lines;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

/** What the random plans leave out: actions, shared values, and bad rows. */
public class DatasetTest {
  record Sale(String shop, int cents) {}

  @Rule public final Flows flows = new Flows();

  @Test
  public void aSampleHasAboutItsFractionAndRepeatsWithItsSeed() {
    Dataset<Long> numbers = flows.open().range(0, 20_000);

    List<Long> sample = numbers.sample(0.1, 5).collect();

    assertThat(sample).hasSizeBetween(1800, 2200).isEqualTo(numbers.sample(0.1, 5).collect());
    assertThat(numbers.sample(0.1, 6).collect()).isNotEqualTo(sample);
    assertThat(numbers.sample(0, 5).count()).isZero();
    assertThat(numbers.sample(1, 5).count()).isEqualTo(20_000);
  }

  @Test
  public void theInputsOfAUnionAreSampledIndependently() {
    Dataflow flow = flows.open("millrace.slots=1");

    assertThat(flow.range(0, 4000).union(flow.range(0, 4000)).sample(0.5, 1).distinct().count())
        .isBetween(2850L, 3150L);
  }

  @Test
  public void actionsOnNothingGiveTheirNeutralResults() {
    Dataset<Long> none = flows.open().range(5, 5);

    assertThat(none.isEmpty()).isTrue();
    assertThat(none.aggregate(Aggregates.count())).isZero();
    assertThat(none.reduce(Long::sum)).isEmpty();
    assertThat(none.sort().collect()).isEmpty();
  }

  @Test
  public void showPrintsAColumnForEachComponent() {
    Dataflow flow = flows.open();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      flow.of(new Sale("a\nb", 5), new Sale(null, 1200)).show();
      flow.of(new Sale("a", 5)).keyBy(sale -> new BigDecimal("1E+2")).show();
    } finally {
      System.setOut(original);
    }

    assertThat(printed.toString(UTF_8))
        .isEqualTo(
            """
            shop  cents
            a b   5
            null  1200
            key  value.shop  value.cents
            100  a           5
            """);
  }

  @Test
  public void largeCollectionsGoBothWaysThroughFiles() {
    List<String> many = LongStream.range(0, 60_000).mapToObj(n -> "element " + n).toList();

    assertThat(flows.open().from(many).collect()).isEqualTo(many);
  }

  @Test
  public void aCollectionIsCopiedWhenItsDatasetIsMade() {
    List<Integer> numbers = new ArrayList<>(List.of(1, 2));
    Dataset<Integer> dataset = flows.open().from(numbers);
    numbers.clear();

    assertThat(dataset.collect()).containsExactly(1, 2);
  }

  @Test
  public void tasksGetBroadcastValuesAndShippedFiles() throws IOException {
    Dataflow flow = flows.open();
    Broadcast<Map<Long, Sale>> sales =
        flow.broadcast(
            LongStream.range(0, 40_000)
                .boxed()
                .collect(Collectors.toMap(n -> n, n -> new Sale("shop " + n, 1))));
    ShippedFile file = flow.ship(flows.file("a: [name].txt", List.of("!")));

    assertThat(
            flow.of(7L, 39_999L)
                .map(n -> sales.get().get(n).shop() + Files.readString(file.path()).strip())
                .collect())
        .containsExactly("shop 7!", "shop 39999!");
  }

  @Test
  public void accumulatorsCountARetriedTaskOnce() {
    Dataflow flow = flows.open();
    Counter seen = flow.counter();
    Accumulator<Sale> largest = flow.accumulator((a, b) -> a.cents() >= b.cents() ? a : b);
    Counter retries = flow.counter();

    long count =
        flow.range(0, 100)
            .filter(
                n -> {
                  int attempt = RunningTask.current().task().attempt().number();
                  seen.increment();
                  largest.add(new Sale("shop", n.intValue()));
                  if (n == 30) {
                    retries.add(attempt);
                  }
                  return n != 30 || 1 / attempt > 0;
                })
            .count();

    assertThat(count).isEqualTo(100);
    assertThat(retries.value()).isEqualTo(1);
    assertThat(seen.value()).isEqualTo(100);
    assertThat(largest.value()).contains(new Sale("shop", 99));
    assertThatThrownBy(() -> flow.of(1).map(n -> seen.value()).collect())
        .hasMessageContaining("Only the driver");
  }

  @Test
  public void aFailureDownstreamCountsThoughTheFunctionSwallowsIt() {
    Dataset<Integer> swallowing =
        flows
            .open()
            .of(0)
            .mapMulti(
                (Integer n, Emitter<Integer> out) -> {
                  try {
                    out.emit(n);
                  } catch (RuntimeException e) {
                    out.emit(1);
                  }
                });

    assertThatThrownBy(() -> swallowing.map(n -> 1 / n).count()).hasMessageContaining("/ by zero");
  }

  @Test
  public void aBadRowFailsTheActionWithItsPlaceAndNothingElse() throws IOException {
    Dataflow flow = flows.open();
    String file = flows.file("sales.csv", List.of("shop,cents", "a,1", "b,lots"));

    assertThatThrownBy(() -> flow.read(Csv.of(Sale.class).from(file)).writeLines(flows.path("out")))
        .isInstanceOf(DataflowException.class)
        .hasMessageStartingWith(file + ", line 3, column cents, value 'lots'")
        .hasMessageNotContaining("\tat ");
    assertThat(flows.getRoot().list()).containsOnly("sales.csv");
  }

  @Test
  public void rejectedRowsAreWrittenAndCountedForEachReading() throws IOException {
    Dataflow flow = flows.open();
    String file = flows.file("sales.csv", List.of("shop,cents", "a,1", "b,lots", "c,2", "d,1.5"));
    Rejects rejects = Rejects.to(flows.path("rejects"));
    Dataset<Sale> sales = flow.read(Csv.of(Sale.class).from(file), rejects);

    assertThat(sales.count()).isEqualTo(2);
    assertThat(sales.map(Sale::shop).collect()).containsExactly("a", "c");

    assertThat(rejects.count()).isEqualTo(2);
    assertThat(flow.read(JsonLines.of(BadRow.class).from(flows.path("rejects"))).collect())
        .extracting(BadRow::value)
        .containsExactly("lots", "1.5");
  }

  @Test
  public void aDatasetCanReplaceItsOwnInput() throws IOException {
    Dataflow flow = flows.open();
    flows.file("data/old", List.of("b", "a"));

    flow.readLines(flows.path("data"))
        .sort()
        .write(Lines.utf8().to(flows.path("data")).overwrite());

    assertThat(flows.lines("data")).containsExactly("a", "b");
    assertThat(Path.of(flows.path("data/old"))).doesNotExist();
  }

  @Test
  public void twoWritesToOneDirectoryAreRefusedBeforeAnythingRuns() {
    Dataflow flow = flows.open();
    Dataset<String> words = flow.of("a");

    assertThatThrownBy(
            () ->
                flow.run(
                    words.to(Lines.utf8().to(flows.path("out"))),
                    words.to(Lines.utf8().to(flows.path("out/inner")))))
        .hasMessageContaining("cannot write both");
    assertThat(Path.of(flows.path("out"))).doesNotExist();
  }

  @Test
  public void aCacheOutlivesAnActionThatFailsInTheDriver() {
    Dataflow flow = flows.open();
    Counter computed = flow.counter();
    Dataset<String> cached =
        flow.of("a")
            .filter(
                word -> {
                  computed.increment();
                  return true;
                })
            .cache();

    assertThat(cached.count()).isEqualTo(1);
    assertThatThrownBy(() -> cached.union(flow.readLines(flows.path("missing"))).count())
        .hasMessageContaining("missing");
    assertThat(cached.collect()).containsExactly("a");
    assertThat(computed.value()).isEqualTo(1);
  }

  @Test
  public void aCacheIsComputedAgainAfterItsJobHasFailed() {
    Dataset<Integer> cached = flows.open().of(0, 1).cache();

    assertThatThrownBy(() -> cached.map(n -> 1 / n).count()).hasMessageContaining("/ by zero");
    assertThat(cached.collect()).containsExactly(0, 1);
  }

  @Test
  public void streamsAreFlattenedInOrderAndClosed() {
    Dataflow flow = flows.open();
    Counter closed = flow.counter();
    Dataset<Integer> flat =
        flow.of(1, 3).flatMapStream(n -> Stream.of(n, n + 1).parallel().onClose(closed::increment));

    assertThat(flat.collect()).containsExactly(1, 2, 3, 4);
    assertThat(closed.value()).isEqualTo(2);
    assertThat(flow.lastRun().toString()).contains("flatMapStream at DatasetTest.java:");
  }

  @Test
  public void pairsHaveOrdersThatChainWithoutTypeArguments() {
    Pair<String, Long> a = new Pair<>("a", 2L);
    Pair<String, Long> b = new Pair<>("b", 1L);
    Pair<String, Long> c = new Pair<>("c", 2L);
    Dataset<Pair<String, Long>> pairs = flows.open().from(List.of(c, b, a));

    assertThat(pairs.sort(Pair.byValueDescending().thenBy(Pair::key)).collect())
        .containsExactly(a, c, b);
    assertThat(pairs.sort(Pair.byValue()).collect()).containsExactly(b, c, a);
    assertThat(pairs.top(2, Pair.byKey()).collect()).containsExactly(a, b);
  }
}
