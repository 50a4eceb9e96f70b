package io.millrace.dataflow.internal.sort;

import static io.millrace.dataflow.internal.step.StepHarness.decoded;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.step.KeyDomain;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepHarness;
import io.millrace.dataflow.internal.step.StepHarness.Input;
import io.millrace.dataflow.internal.step.StepTestBase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.Test;

public class SortingTest extends StepTestBase {
  private record Row(Object key, int bucket, String name) {}

  private final Random random = new Random(1);

  @Test
  public void elementsInNaturalOrderComeBackAsTheyWereInEitherDirection() throws Exception {
    inEverySetting(
        (harness, input) -> {
          for (KeyDomain domain : KeyDomain.values()) {
            List<Object> values = Lists.transform(domain.rows(random, 120, ""), Pair::key);
            for (boolean reversed : new boolean[] {false, true}) {
              Order<Object> order = reversed ? Order.natural().reversed() : Order.natural();
              Input shuffled = harness.written(Sorting.keyed(order), input.of(unkeyed(values)));

              assertThat(valuesOf(harness, Sorting.stored(order), shuffled))
                  .containsExactlyElementsOf(
                      sorted(values, reversed ? domain.order().reversed() : domain.order()));
            }
          }
        });
  }

  @Test
  public void severalKeysInMixedDirectionsGiveAStableOrder() throws Exception {
    Order<Row> order = Order.byDescending(Row::key).thenBy(Row::bucket);
    inEverySetting(
        (harness, input) -> {
          for (KeyDomain domain : KeyDomain.values()) {
            List<Row> rows = new ArrayList<>();
            for (Pair<Object, String> row : domain.rows(random, 150, "row")) {
              rows.add(new Row(row.key(), random.nextInt(3) - 1, row.value()));
            }
            Comparator<Row> expected =
                Comparator.comparing(Row::key, domain.order().reversed())
                    .thenComparing(Row::bucket);

            List<Row> actual = valuesOf(harness, Sorting.local(order), input.of(unkeyed(rows)));

            assertThat(Lists.transform(actual, Row::name))
                .isEqualTo(Lists.transform(sorted(rows, expected), Row::name));
          }
        });
  }

  @Test
  public void elementsThatAreTheirOwnKeyAreStoredOnce() throws Exception {
    String line = "x".repeat(100);
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      Input lines = decoded(unkeyed(List.of(line)));

      assertThat(harness.written(Sorting.keyed(Order.natural()), lines).bytes()).isLessThan(110);
    }
  }

  @Test
  public void topGivesEachPartitionsFirstValuesAndTheEarliestOfTies() throws Exception {
    List<String> shuffled = new ArrayList<>();
    for (int i = 0; i < 1200; i++) {
      shuffled.add(String.format("%03d %040d", random.nextInt(100), random.nextInt()));
    }
    Comparator<String> expected = Comparator.comparing(line -> line.substring(0, 3));
    List<String> improving = sorted(shuffled, expected.reversed());
    Order<String> order = Order.by(line -> line.substring(0, 3));
    inEverySetting(
        (harness, input) -> {
          List<Input> partitions =
              List.of(
                  input.of(unkeyed(shuffled)), input.of(List.of()), input.of(unkeyed(improving)));
          for (int count : new int[] {0, 1, 30, 500, Integer.MAX_VALUE}) {
            List<String> firsts = new ArrayList<>();
            for (List<String> values : List.of(shuffled, improving)) {
              firsts.addAll(sorted(values, expected).subList(0, Math.min(count, values.size())));
            }

            assertThat(harness.run(Sorting.top(order, count), partitions, List.of()))
                .isEqualTo(unkeyed(firsts));
          }
        });
  }

  @Test
  public void aSmallTopOfAnyInputDoesNotSpill() throws Exception {
    try (StepHarness harness = harness(512 << 10)) {
      Input ascending = decoded(unkeyed(IntStream.range(0, 200_000).boxed().toList()));

      assertThat(valuesOf(harness, Sorting.top(Order.natural().reversed(), 2), ascending))
          .containsExactly(199_999, 199_998);
      assertThat(harness.spilledRecords()).isZero();
    }
  }

  @Test
  public void anArrayThatTheCallerReusesIsSortedAsItWasEachTime() throws Exception {
    Input reusing =
        receiver -> {
          long[] reused = new long[1];
          for (long number : new long[] {2, 3, 1}) {
            reused[0] = number;
            receiver.accept(null, reused);
          }
        };
    Order<long[]> order = Order.by(array -> array[0]);
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      for (Step step : List.of(Sorting.local(order), Sorting.top(order, 3))) {
        assertThat(valuesOf(harness, step, reusing))
            .containsExactly(new long[] {1}, new long[] {2}, new long[] {3});
      }
    }
  }

  @Test
  public void recordsLargerThanAnyPageAreSorted() throws Exception {
    List<String> values = List.of("c".repeat(300_000), "b", "a".repeat(300_000), "d", "c");
    inEverySetting(
        (harness, input) ->
            assertThat(valuesOf(harness, Sorting.local(Order.natural()), input.of(unkeyed(values))))
                .isEqualTo(sorted(values, Comparator.naturalOrder())));
  }

  @Test
  public void idleCoresDoNotChangeTheOrderOfASortThatSpills() throws Exception {
    List<Integer> values = random.ints(120_000).boxed().toList();
    try (StepHarness harness =
        new StepHarness(
            folder.getRoot().toPath(),
            1 << 20,
            work -> {
              new Thread(work).start();
              return true;
            })) {
      Step sort = Sorting.local(Order.by((Integer number) -> number % 1000));

      assertThat(valuesOf(harness, sort, decoded(unkeyed(values))))
          .isEqualTo(sorted(values, Comparator.comparing(number -> number % 1000)));
      assertThat(harness.spilledRecords()).isPositive();
    }
  }

  private static <T> List<Pair<?, T>> unkeyed(List<T> values) {
    return Lists.transform(values, value -> new Pair<>(null, value));
  }

  private static <T> List<T> sorted(List<T> values, Comparator<? super T> order) {
    List<T> sorted = new ArrayList<>(values);
    sorted.sort(order);
    return sorted;
  }

  private static <T> List<T> valuesOf(StepHarness harness, Step step, Input input)
      throws Exception {
    return Lists.transform(harness.<Object, T>run(step, input), Pair::value);
  }
}
