package io.millrace.dataflow.internal.aggregate;

import static io.millrace.dataflow.Aggregates.count;
import static io.millrace.dataflow.Aggregates.countIf;
import static io.millrace.dataflow.Aggregates.into;
import static io.millrace.dataflow.Aggregates.max;
import static io.millrace.dataflow.Aggregates.minLong;
import static io.millrace.dataflow.Aggregates.reducing;
import static io.millrace.dataflow.Aggregates.sumDecimal;
import static io.millrace.dataflow.Aggregates.sumDouble;
import static io.millrace.dataflow.Aggregates.sumLong;
import static io.millrace.dataflow.internal.step.StepHarness.decoded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.millrace.core.task.AttemptStoppedException;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.Aggregates;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.step.StepHarness;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** How the steps treat keys, order, memory and the caller's objects. */
public class AggregationTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private record Figures(
      long count,
      long even,
      long sum,
      double halves,
      BigDecimal cents,
      long least,
      String greatest,
      Integer last,
      List<Integer> inOrder) {

    static Figures of(List<Integer> values) {
      long sum = values.stream().mapToLong(n -> n).sum();
      return new Figures(
          values.size(),
          values.stream().filter(n -> n % 2 == 0).count(),
          sum,
          sum / 2.0,
          BigDecimal.valueOf(sum, 2),
          Collections.min(values),
          Collections.max(values.stream().map(String::valueOf).toList()),
          Iterables.getLast(values),
          values);
    }
  }

  private static final Aggregate<Integer, Figures> FIGURES =
      into(
          Figures.class,
          count(),
          countIf(n -> n % 2 == 0),
          sumLong(n -> n),
          sumDouble(n -> n / 2.0),
          sumDecimal(n -> BigDecimal.valueOf(n, 2)),
          minLong(n -> n),
          max(n -> n.toString()),
          reducing((earlier, later) -> later),
          toList());

  @Test
  public void agreesWithPlainJavaForAnyNumberOfKeys() throws Exception {
    for (int keys : new int[] {1, 7, 300, 100_000}) {
      Random random = new Random(keys);
      List<Pair<Object, Integer>> elements = new ArrayList<>();
      Map<Object, List<Integer>> groups = new HashMap<>();
      for (int i = 0; i < 5000; i++) {
        Pair<Object, Integer> element = new Pair<>(key(random.nextInt(keys)), random.nextInt());
        elements.add(element);
        groups.computeIfAbsent(element.key(), key -> new ArrayList<>()).add(element.value());
      }
      Map<Object, Figures> expected = new HashMap<>();
      groups.forEach((key, values) -> expected.put(key, Figures.of(values)));
      assertThat(Routes.aggregate(directory(), FIGURES, elements)).isEqualTo(expected);
    }
  }

  private record Flat(boolean odd, char letter, int n, long wide, float half, double third) {
    static Flat of(int n) {
      return new Flat(n % 2 != 0, (char) n, n, (long) n << 20, n / 2f, n / 3.0);
    }
  }

  private record Other(int n) {}

  @Test
  public void aStateKeepsItsValueWhateverKindItIsOrBecomes() throws Exception {
    List<IntFunction<Object>> kinds =
        List.of(n -> n, n -> (long) n, n -> n / 7.0, Flat::of, Other::new, n -> "" + n, n -> null);
    Random random = new Random(3);
    List<Pair<Integer, Object>> elements = new ArrayList<>();
    Map<Integer, Object> last = new HashMap<>();
    for (int i = 0; i < 12_000; i++) {
      int key = random.nextInt(5000);
      int kind = random.nextInt(5) == 0 ? random.nextInt(kinds.size()) : key % kinds.size();
      Object value = i == 0 ? Flat.of(-1) : kinds.get(kind).apply(random.nextInt());
      elements.add(new Pair<>(key, value));
      last.put(key, value);
    }
    assertThat(Routes.aggregate(directory(), reducing((earlier, later) -> later), elements))
        .isEqualTo(last);
  }

  @Test
  public void aKeyMayBeLargerThanAnyPage() throws Exception {
    String giant = "g".repeat(300_000);
    assertThat(
            Routes.aggregate(
                directory(), count(), elements(9, i -> new Pair<>(i % 3 == 0 ? giant : "s", i))))
        .isEqualTo(Map.of(giant, 3L, "s", 6L));
  }

  @Test
  public void partialSpansPartitionsButTheOthersKeepThemApart() throws Exception {
    for (long memory : new long[] {StepHarness.ONE_PAGE, StepHarness.AMPLE}) {
      try (StepHarness harness = new StepHarness(directory(), memory)) {
        List<StepHarness.Input> partitions = new ArrayList<>();
        List<StepHarness.Input> states = new ArrayList<>();
        for (int size : new int[] {700, 0, 3}) {
          StepHarness.Input partition = decoded(elements(size, i -> new Pair<>("k", i)));
          partitions.add(partition);
          states.add(harness.written(Aggregation.partial(count()), partition, partition));
        }
        assertThat(harness.run(Aggregation.complete(count()), partitions, List.of()))
            .isEqualTo(List.of(new Pair<>("k", 700L), new Pair<>("k", 3L)));
        assertThat(harness.run(Aggregation.merge(count()), states, List.of()))
            .isEqualTo(List.of(new Pair<>("k", 1400L), new Pair<>("k", 6L)));
        assertThat(((StepHarness.Stored) states.get(2)).records()).isEqualTo(1);
      }
    }
  }

  @Test
  public void statesDoNotShareObjectsThatTheCallerReuses() throws Exception {
    IntWritable key = new IntWritable();
    IntWritable number = new IntWritable();
    Pair<String, IntWritable> holder = new Pair<>("held", number);
    Iterable<Pair<IntWritable, Pair<String, IntWritable>>> reused =
        elements(
            600,
            i -> {
              key.set(i % 2);
              number.set(i);
              return new Pair<>(key, holder);
            });
    assertThat(Routes.aggregate(directory(), reducing((first, later) -> first), reused))
        .containsEntry(new IntWritable(1), new Pair<>("held", new IntWritable(1)));
    assertThat(Routes.aggregate(directory(), toList(), reused).get(new IntWritable(0)))
        .hasSize(300)
        .doesNotHaveDuplicates();
  }

  @Test
  public void aFunctionThatChangesItsArgumentLeavesTheCallersAlone() throws Exception {
    long[] one = {1};
    Aggregate<long[], long[]> inPlace =
        reducing(
            (sum, term) -> {
              sum[0] += term[0];
              return sum;
            });
    Long total =
        Routes.total(directory(), inPlace.andThen(sum -> sum[0]), Collections.nCopies(600, one));
    assertThat(total).isEqualTo(600);
    assertThat(one).containsExactly(1);
  }

  @Test
  public void distinctGivesTheFirstOfEqualElementsAsItWas() throws Exception {
    List<Pair<Object, Object>> elements = new ArrayList<>();
    for (int copy = 0; copy < 100; copy++) {
      for (Object value : new Object[] {-0.0, 0.0, null, "a", BigDecimal.valueOf(150, 2)}) {
        elements.add(new Pair<>(value, value));
      }
      elements.add(new Pair<>(BigDecimal.valueOf(15, 1), BigDecimal.valueOf(15, 1)));
    }
    assertThat(Routes.aggregate(directory(), Aggregation.distinct(), elements).values())
        .containsExactlyInAnyOrder(-0.0, null, "a", BigDecimal.valueOf(150, 2));
  }

  @Test
  public void growingStatesAreWrittenBeforeTheyOutgrowMemory() throws Exception {
    int memory = 1 << 20;
    try (StepHarness harness = new StepHarness(directory(), memory)) {
      // One key among many small ones gets eight times the memory.
      Iterable<Pair<Integer, String>> elements =
          elements(9000, i -> i < 1000 ? new Pair<>(i, "") : new Pair<>(-1, "x".repeat(1000)));
      StepHarness.Stored states = harness.written(Aggregation.partial(toList()), decoded(elements));
      assertThat(states.records()).isBetween(1000L + 8, 1000L + 40);
    }
  }

  @Test
  public void manyKeysStayWithinTheBudget() throws Exception {
    int memory = 1 << 20;
    try (StepHarness harness = new StepHarness(directory(), memory)) {
      long[] peak = {0};
      Iterable<Pair<Integer, Integer>> elements =
          elements(
              200_000,
              i -> {
                peak[0] = Math.max(peak[0], harness.usedBytes());
                return new Pair<>(i % 100_000, i);
              });
      Map<Integer, Long> counts =
          Routes.byKey(harness.run(Aggregation.complete(count()), decoded(elements)));
      assertThat(counts).hasSize(100_000);
      assertThat(counts.values()).containsOnly(2L);
      assertThat(harness.spilledRecords()).isPositive();
      assertThat(peak[0]).isLessThanOrEqualTo(memory);
    }
  }

  @Test
  public void partialPausesWhileKeysDoNotRepeatAndResumesWhenTheyDo() throws Exception {
    int distinct = 100_000;
    int total = 1_500_000;
    try (StepHarness harness = new StepHarness(directory(), StepHarness.AMPLE)) {
      Iterable<Pair<Integer, Integer>> elements =
          elements(total, i -> new Pair<>(Math.min(i, distinct), 0));
      StepHarness.Stored states = harness.written(Aggregation.partial(count()), decoded(elements));
      assertThat(states.records()).isBetween(1_000_000L, 1_200_000L);
      assertThat(Routes.byKey(harness.run(Aggregation.merge(count()), states)))
          .hasSize(distinct + 1)
          .containsEntry(distinct, (long) total - distinct);
    }
  }

  @Test
  public void aMillionKeysInRandomOrderAreWorthHashing() {
    HashingTrial trial = new HashingTrial();
    double keys = 0;
    for (int batch = 0; batch < 40_000; batch++) {
      int fresh = (int) Math.round(Rows.CAPACITY * (1 - keys / 1_000_000));
      keys += fresh;
      trial.count(Rows.CAPACITY, fresh);
      assertThat(trial.isHashing()).isTrue();
    }
  }

  @Test
  public void aStoppedAttemptEndsWhileItEmits() {
    StepHarness harness = new StepHarness(directory(), StepHarness.AMPLE);
    List<Object> emitted = new ArrayList<>();
    assertThatThrownBy(
            () ->
                harness.run(
                    Aggregation.complete(count()),
                    List.of(decoded(elements(10, i -> new Pair<>(i, i)))),
                    List.of(),
                    (key, value) -> {
                      emitted.add(key);
                      harness.pulse().stop(null);
                    }))
        .isInstanceOf(AttemptStoppedException.class);
    assertThat(emitted).hasSize(1);
  }

  private static <T> Aggregate<T, List<T>> toList() {
    return Aggregates.of(
        ArrayList::new,
        (list, element) -> {
          list.add(element);
          return list;
        },
        (earlier, later) -> {
          earlier.addAll(later);
          return earlier;
        });
  }

  private static Object key(int number) {
    return switch (number % 4) {
      case 0 -> number == 0 ? null : (long) number;
      case 1 -> "key".repeat(number % 70) + number;
      case 2 -> new Pair<>(number % 10, "" + number);
      default -> List.of(number);
    };
  }

  /** Each is made only when it is asked for. */
  private static <E> Iterable<E> elements(int count, IntFunction<E> element) {
    return () -> IntStream.range(0, count).mapToObj(element).iterator();
  }

  private Path directory() {
    return folder.getRoot().toPath();
  }
}
