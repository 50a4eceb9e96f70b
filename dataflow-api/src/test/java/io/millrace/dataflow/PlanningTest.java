package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.io.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;

/** Which stages and edges a program gets. */
public class PlanningTest {
  private static final String SMALL_TASKS = "mapreduce.input.fileinputformat.split.maxsize=200k";

  @Rule public final Flows flows = new Flows();

  private static List<String> stages(Plan plan) {
    return plan.toString().lines().filter(line -> line.startsWith("Stage ")).toList();
  }

  private static List<String> edges(Plan plan) {
    return plan.toString().lines().filter(line -> line.contains("<- ")).toList();
  }

  @Test
  public void narrowOperatorsAreOneStageThatNamesTheirLines() {
    Dataflow flow = flows.open();
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    Dataset<Long> doubled = flow.range(0, 10).map(n -> 2 * n);
    Dataset<Long> large = doubled.filter(n -> n > 10);

    assertThat(large.collect()).containsExactly(12L, 14L, 16L, 18L);
    assertThat(stages(flow.lastRun())).hasSize(1);
    assertThat(flow.lastRun().toString())
        .contains("map at PlanningTest.java:" + (line + 1))
        .contains("filter at PlanningTest.java:" + (line + 2));
  }

  @Test
  public void explainingRunsAndWritesNothing() {
    Dataflow flow = flows.open();
    Dataset<String> failing =
        flow.range(0, 10).map(n -> "" + 1 / (n / 10)).keyBy(n -> n).count().keys().cache();

    Plan plan = flow.explain(failing.to(Lines.utf8().to(flows.path("o\"ut"))));

    assertThat(plan.toString()).contains("count (partial)", "hash partition, unsorted");
    assertThat(plan.toGraphviz())
        .startsWith("digraph plan {")
        .contains("\"Stage 0\" -> \"Stage 1\"", "o\\\"ut");
    assertThat(flows.getRoot().list()).doesNotContain("o\"ut");
    assertThatThrownBy(failing::count).hasMessageContaining("/ by zero");
  }

  @Test
  public void dataPartitionedOnAKeyIsNotShuffledAgain() {
    Dataflow flow = flows.open();
    KeyedDataset<Long, Long> counts = flow.range(0, 1000).keyBy(n -> n % 100).count();
    KeyedDataset<Long, Long> sums = flow.range(0, 1000).keyBy(n -> n % 100).reduce(Long::sum);

    List<Pair<Long, Long>> means =
        counts
            .join(sums, (count, sum) -> sum / count)
            .mapGroups((key, values) -> values.iterator().next())
            .reduce(Long::sum)
            .collect();

    assertThat(means).hasSize(100).allMatch(pair -> pair.value() == pair.key() + 450);
    assertThat(edges(flow.lastRun()))
        .filteredOn(edge -> edge.contains("hash partition"))
        .hasSize(2);
  }

  @Test
  public void aSourceUsedByTwoSinksIsReadOnce() throws IOException {
    Dataflow flow = flows.open();
    Counter read = flow.counter();
    Dataset<String> words =
        flow.readLines(flows.file("in", List.of("a", "bb", "c")))
            .map(
                word -> {
                  read.increment();
                  return word;
                });

    flow.run(
        words.filter(word -> word.length() == 1).to(Lines.utf8().to(flows.path("short"))),
        words.filter(word -> word.length() > 1).to(Lines.utf8().to(flows.path("long"))));

    assertThat(read.value()).isEqualTo(3);
    assertThat(flows.lines("short")).containsExactly("a", "c");
    assertThat(flows.lines("long")).containsExactly("bb");
  }

  @Test
  public void noSinkIsCommittedIfAnotherFails() {
    Dataflow flow = flows.open();
    Dataset<String> good = flow.of("a");
    Dataset<String> bad = flow.of("x").map(text -> "" + Integer.parseInt(text));

    assertThatThrownBy(
            () ->
                flow.run(
                    good.to(Lines.utf8().to(flows.path("out/good"))),
                    bad.to(Lines.utf8().to(flows.path("out/bad")))))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("NumberFormatException", "map at PlanningTest.java");

    Path out = Path.of(flows.path("out"));
    assertThat(Files.exists(out) ? out.toFile().list() : new String[0]).isEmpty();
    assertThat(good.collect()).containsExactly("a");
  }

  @Test
  public void theRealSizeDecidesWhetherToBroadcast() {
    Dataflow flow = flows.open();
    KeyedDataset<Long, Long> facts = flow.range(0, 120_000).keyBy(n -> n);
    Dataset<Long> names = flow.range(0, 100_000);

    assertThat(facts.join(names.filter(n -> n < 10).keyBy(n -> n), Long::sum).values().count())
        .isEqualTo(10);
    assertThat(edges(flow.lastRun())).singleElement().asString().contains("broadcast, since");

    assertThat(facts.join(names.keyBy(n -> n), Long::sum).values().count()).isEqualTo(100_000);
    assertThat(edges(flow.lastRun()))
        .hasSize(2)
        .allMatch(e -> e.contains("hash partition, unsorted"));
  }

  @Test
  public void aJoinThatExceedsMemorySortsAndMerges() {
    Dataflow flow = flows.open("millrace.memory=64k");
    KeyedDataset<Long, Long> left = flow.range(0, 20_000).keyBy(n -> n);

    assertThat(left.join(flow.range(5, 30_000).keyBy(n -> n), Long::sum).values().count())
        .isEqualTo(19_995);
    assertThat(flow.lastRun().toString()).contains("merge join", "exceeds memory");
  }

  @Test
  public void hintsOverrideTheDecision() {
    Dataflow flow = flows.open();
    KeyedDataset<Long, Long> left = flow.range(0, 100).keyBy(n -> n);
    KeyedDataset<Long, Long> right = flow.range(0, 5).keyBy(n -> n);

    assertThat(left.join(right.hint(JoinHint.MERGE), Long::sum).explain().toString())
        .contains("(merge join)");
    assertThat(left.join(right.hint(JoinHint.HASH), Long::sum).explain().toString())
        .contains("(hash join)");
    assertThat(edges(left.hint(JoinHint.BROADCAST).join(right, Long::sum).explain()))
        .singleElement()
        .asString()
        .contains("broadcast, as hinted");
    assertThatThrownBy(() -> left.hint(JoinHint.BROADCAST).leftJoin(right, (a, b) -> a))
        .hasMessageContainingAll("cannot broadcast", "give it to the other input");
    assertThatThrownBy(() -> left.fullJoin(right.hint(JoinHint.BROADCAST), (a, b) -> 0))
        .hasMessageEndingWith("Remove the hint");
  }

  @Test
  public void aHintLastsThroughMapsAndCaches() {
    Dataflow flow = flows.open();
    KeyedDataset<Long, Long> hinted = flow.range(0, 5).keyBy(n -> n).hint(JoinHint.MERGE);

    Plan plan =
        flow.of(1L).keyBy(n -> n).join(hinted.mapValues(n -> -n).cache(), Long::sum).explain();

    assertThat(plan.toString()).contains("(merge join)");
  }

  @Test
  public void eachFileOfSortedPartitionsIsSorted() throws IOException {
    flows
        .open()
        .range(10, 99)
        .distinct()
        .sortPartitions(Order.natural())
        .writeLines(flows.path("out"));

    assertThat(flows.lines("out")).hasSize(89);
    for (Path part : flows.parts("out")) {
      assertThat(Files.readAllLines(part)).isSorted();
    }
  }

  @Test
  public void explainingTwiceGivesTheSamePlan() {
    Dataset<Long> distinct = flows.open().range(0, 10).distinct();
    String first = distinct.explain().toString();

    assertThat(distinct.explain().toString()).isEqualTo(first);
  }

  @Test
  public void aSkewedPartitionIsSplit() {
    Dataflow flow = flows.open(SMALL_TASKS);
    KeyedDataset<Long, Long> skewed = flow.range(0, 200_000).keyBy(n -> n % 2 == 0 ? 1 : n);
    KeyedDataset<Long, Long> even = flow.range(0, 150_000).keyBy(n -> n);

    assertThat(skewed.leftJoin(even, (a, b) -> a).values().aggregate(Aggregates.sumLong(n -> n)))
        .isEqualTo(LongStream.range(0, 200_000).sum());
    assertThat(flow.lastRun().toString()).contains("skewed partitions split");

    skewed.leftJoin(even.hint(JoinHint.HASH_WITHOUT_SPLITTING), (a, b) -> a).values().count();
    assertThat(flow.lastRun().toString()).doesNotContain("skewed");
  }

  @Test
  public void theNumberOfTasksFollowsWhatWasReallyStored() {
    Dataflow flow = flows.open(SMALL_TASKS);
    Dataset<Long> numbers = flow.range(0, 200_000);

    numbers.keyBy(n -> n % 3).count().keys().writeLines(flows.path("few"));
    numbers.keyBy(n -> n).count().keys().writeLines(flows.path("many"));
    numbers.keyBy(n -> n % 30).repartition(3).count().keys().writeLines(flows.path("chosen"));

    assertThat(flows.parts("few")).hasSize(1);
    assertThat(flows.parts("many")).hasSizeGreaterThan(4);
    assertThat(flows.parts("chosen")).hasSize(3);
    assertThat(flow.lastRun().toString()).contains("count (partial)");
  }

  @Test
  public void smallFilesShareTasks() throws IOException {
    for (int i = 0; i < 200; i++) {
      flows.file("in/" + (1000 + i), List.of("" + i));
    }
    Dataflow flow = flows.open();

    assertThat(flow.readLines(flows.path("in")).map(Long::valueOf).collect())
        .isEqualTo(LongStream.range(0, 200).boxed().toList());
    assertThat(stages(flow.lastRun())).singleElement().asString().endsWith(": 2 tasks");
  }

  @Test
  public void aLimitStopsReading() {
    Dataflow flow = flows.open("mapreduce.input.fileinputformat.split.maxsize=1p");

    assertThat(flow.range(0, 1L << 40).flatMap(n -> List.of(n, n)).limit(3).collect())
        .containsExactly(0L, 0L, 1L);
  }

  @Test
  public void aCacheIsComputedOnceUntilItIsDropped() {
    Dataflow flow = flows.open();
    Counter computed = flow.counter();
    Dataset<Long> cached = counted(flow.range(0, 50), computed).cache();

    assertThat(cached.count()).isEqualTo(50);
    assertThat(cached.reduce(Long::sum)).contains(1225L);
    assertThat(computed.value()).isEqualTo(50);

    cached.uncache();
    assertThat(cached.count()).isEqualTo(50);
    assertThat(computed.value()).isEqualTo(100);
  }

  @Test
  public void onlyACheckpointIsMaterializedInPipelinedMode() {
    Dataflow flow = flows.open();

    assertThat(flow.range(0, 9).checkpoint().distinct().count()).isEqualTo(9);

    assertThat(edges(flow.lastRun()))
        .satisfiesExactly(
            first -> assertThat(first).contains("materialized forward"),
            second -> assertThat(second).contains("pipelined hash"));
  }

  @Test
  public void aLoopComputesItsInvariantOnceAndKeepsItsPlanSmall() {
    Dataflow flow = flows.open();
    Counter computed = flow.counter();
    KeyedDataset<Long, Long> start = flow.range(0, 10).keyBy(n -> n, n -> 0L);

    List<Pair<Long, Long>> result =
        start
            .iterate(
                60,
                state -> state.join(counted(flow.range(0, 10), computed).keyBy(n -> n), Long::sum))
            .collect();

    assertThat(result).hasSize(10).allMatch(pair -> pair.value() == 60 * pair.key());
    assertThat(computed.value()).isEqualTo(10);
    assertThat(stages(flow.lastRun())).hasSizeLessThan(8);
  }

  @Test
  public void aLoopEndsWhenItsTestSaysSo() {
    Dataflow flow = flows.open();

    Dataset<Long> halved =
        flow.of(1000L, 3L)
            .iterate(
                100,
                state -> state.map(n -> n / 2).cache().map(n -> n),
                (before, after) -> after.filter(n -> n > 10).isEmpty());

    assertThat(halved.collect()).containsExactly(7L, 0L);
  }

  @Test
  public void anActionInsideALoopsStepIsRefused() {
    Dataflow flow = flows.open();

    assertThatThrownBy(() -> flow.of(1L).iterate(2, state -> flow.of(state.count())))
        .hasMessageContainingAll("iterate at PlanningTest.java", "mapWith");
  }

  private static Dataset<Long> counted(Dataset<Long> numbers, Counter counter) {
    return numbers.map(
        n -> {
          counter.increment();
          return n;
        });
  }

  @Test
  public void aLargeFileIsSortedFromASampleOfItself() throws IOException {
    Dataflow flow = flows.open("millrace.mode=materialized", "millrace.memory=64m");
    Random random = new Random(1);
    List<String> lines =
        LongStream.range(0, 100_000).mapToObj(n -> random.nextLong() + "x".repeat(170)).toList();
    Counter read = flow.counter();

    flow.readLines(flows.file("in", lines))
        .filter(
            line -> {
              read.increment();
              return true;
            })
        .sort(Order.natural(), 4)
        .write(Lines.utf8().to(flows.path("out")));

    assertThat(flow.lastRun().toString()).contains("a sample of");
    assertThat(flows.lines("out")).isEqualTo(lines.stream().sorted().toList());
    assertThat(flows.parts("out")).hasSize(4).allMatch(part -> part.toFile().length() > 3 << 20);
    assertThat(read.value()).isEqualTo(100_000);
  }

  @Test
  public void eachActionNumbersItsStagesFromZero() {
    Dataflow flow = flows.open();
    Dataset<Long> kept = flow.range(0, 10).distinct().cache();
    assertThat(kept.count()).isEqualTo(10);
    Dataset<Long> failing = kept.map(n -> n % 2).distinct().map(n -> 1 / n);

    assertThat(stages(failing.explain()))
        .map(s -> s.substring(0, 8))
        .containsExactly("Stage 0:", "Stage 1:");
    assertThatThrownBy(failing::count).hasMessageContaining("of stage 1,");
    assertThat(stages(flow.lastRun()))
        .map(s -> s.substring(0, 8))
        .containsExactly("Stage 0:", "Stage 1:");
    assertThat(edges(flow.lastRun()).get(0)).contains("<- Stage 1 of an earlier action");
    assertThat(edges(flow.lastRun()).get(1)).contains("<- Stage 0:");
  }
}
