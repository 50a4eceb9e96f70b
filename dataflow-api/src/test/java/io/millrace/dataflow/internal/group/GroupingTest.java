package io.millrace.dataflow.internal.group;

import static io.millrace.dataflow.internal.step.StepHarness.decoded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Ordering;
import io.millrace.core.task.AttemptStoppedException;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.function.CoGroupFunction;
import io.millrace.dataflow.function.GroupFunction;
import io.millrace.dataflow.internal.step.KeyDomain;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepHarness;
import io.millrace.dataflow.internal.step.StepHarness.Input;
import io.millrace.dataflow.internal.step.StepTestBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

public class GroupingTest extends StepTestBase {
  private static final Comparator<Object> AS_ARRIVED = Ordering.allEqual();
  private static final Input TWO_GROUPS =
      decoded(List.of(new Pair<>(1, "a"), new Pair<>(1, "b"), new Pair<>(2, "c")));

  private final Random random = new Random(2);

  @Test
  public void groupsComeInKeyOrderWithTheirValuesAsTheyArrived() throws Exception {
    checkGroups(null, AS_ARRIVED, Integer.MAX_VALUE);
  }

  @Test
  public void valuesAreSortedStablyWithinTheirGroup() throws Exception {
    checkGroups(
        Order.byDescending(value -> value.substring(value.length() - 1)),
        Comparator.comparing((String value) -> value.charAt(value.length() - 1)).reversed(),
        Integer.MAX_VALUE);
  }

  @Test
  public void valuesThatAreNotReadAreSkipped() throws Exception {
    checkGroups(null, AS_ARRIVED, 0);
    checkGroups(Order.natural(), Comparator.naturalOrder(), 2);
  }

  @Test
  public void cogroupsHaveEveryKeyOfEitherSideAndCanBeReadRepeatedly() throws Exception {
    CoGroupFunction<Object, String, String, String> describe =
        (key, left, right, results) -> results.emit(describe(left, right));
    inEverySetting(
        (harness, input) -> {
          for (KeyDomain domain : KeyDomain.values()) {
            List<Pair<Object, String>> left = domain.rows(random, 100, "left".repeat(20));
            List<Pair<Object, String>> right = domain.rows(random, 100, "right".repeat(20));
            Map<Object, List<String>> lefts = domain.groups(left);
            Map<Object, List<String>> rights = domain.groups(right);
            Set<Object> keys = new TreeSet<>(domain.order());
            keys.addAll(lefts.keySet());
            keys.addAll(rights.keySet());
            List<Pair<Integer, String>> expected = new ArrayList<>();
            for (Object key : keys) {
              String described =
                  describe(lefts.getOrDefault(key, List.of()), rights.getOrDefault(key, List.of()));
              expected.add(new Pair<>(domain.numberOf(key), described));
            }

            List<Pair<Object, String>> actual =
                harness.run(
                    Grouping.cogroups(describe),
                    List.of(input.of(left), input.of(List.of())),
                    List.of(harness.stored(right), harness.stored(List.of())));

            assertThat(numbered(actual, domain)).isEqualTo(expected);
          }
        });
  }

  @Test
  public void eachPartitionIsOneCallEvenIfItIsEmpty() throws Exception {
    List<Pair<Object, String>> rows = KeyDomain.MANY_LONGS.rows(random, 500, "value");
    rows.add(7, new Pair<>(1L, "huge".repeat(100_000)));
    Step step = Grouping.partitions((values, results) -> results.emit(Iterables.toString(values)));
    inEverySetting(
        (harness, input) -> {
          List<Input> partitions =
              List.of(input.of(rows), input.of(List.of()), input.of(rows.subList(0, 2)));

          assertThat(harness.run(step, partitions, List.of()))
              .containsExactly(
                  new Pair<>(null, Lists.transform(rows, Pair::value).toString()),
                  new Pair<>(null, "[]"),
                  new Pair<>(null, "[value0, value1]"));
        });
  }

  @Test
  public void aFunctionThatChangesItsKeyAndValuesChangesNothingElse() throws Exception {
    CoGroupFunction<long[], long[], long[], Long> spoil =
        (key, left, right, results) -> {
          key[0] = 0;
          left.iterator().next()[0] = 0;
          results.emit(left.iterator().next()[0]);
        };
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      Input left = decoded(List.of(new Pair<>(new long[] {5}, new long[] {7})));

      List<Pair<long[], Long>> emitted =
          harness.run(Grouping.cogroups(spoil), List.of(left), List.of(harness.stored(List.of())));

      assertThat(emitted.get(0).key()).containsExactly(5);
      assertThat(emitted.get(0).value()).isEqualTo(7);
    }
  }

  @Test
  public void aGiantKeyStaysWithinTheBudgetHoweverManyIteratorsAreAbandoned() throws Exception {
    long budget = 256 << 10;
    List<Pair<Integer, String>> rows = Collections.nCopies(300, new Pair<>(1, "x".repeat(10_000)));
    try (StepHarness harness = harness(budget)) {
      CoGroupFunction<Integer, String, String, Long> watch =
          (key, left, right, results) -> {
            for (int skipped = 0; skipped < rows.size(); skipped += 10) {
              assertThat(Iterables.get(left, skipped)).isEqualTo(Iterables.get(right, skipped));
              results.emit(harness.usedBytes());
            }
          };

      List<Pair<Integer, Long>> used =
          harness.run(
              Grouping.cogroups(watch), List.of(decoded(rows)), List.of(harness.stored(rows)));

      assertThat(used).hasSize(30).allMatch(bytes -> bytes.value() <= budget + budget / 4);
    }
  }

  @Test
  public void aSecondPassOverAGroupIsRefused() {
    assertFails((key, values, results) -> results.emit(describe(values, values)), "only once");
  }

  @Test
  public void valuesAreRefusedOnceTheirCallHasReturned() {
    List<Iterable<String>> iterables = new ArrayList<>();
    assertFails(
        (key, values, results) -> {
          iterables.forEach(earlier -> results.emit(Iterables.toString(earlier)));
          iterables.add(values);
        },
        "had returned");
    List<Iterator<String>> iterators = new ArrayList<>();
    assertFails(
        (key, values, results) -> {
          iterators.add(values.iterator());
          results.emit(iterators.get(0).next());
        },
        "had returned");
  }

  @Test
  public void aFailureDownstreamCountsEvenIfTheFunctionCatchesIt() {
    Step step = Grouping.groups(null, (key, values, results) -> swallow(() -> results.emit("")));
    RuntimeException failure = new IllegalStateException("downstream");
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      assertThatThrownBy(
              () ->
                  harness.run(
                      step,
                      List.of(TWO_GROUPS),
                      List.of(),
                      (key, value) -> {
                        throw failure;
                      }))
          .isSameAs(failure);
    }
  }

  @Test
  public void aFailureToReadValuesCountsEvenIfTheFunctionCatchesIt() {
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      Step step =
          Grouping.partitions(
              (values, results) -> {
                harness.pulse().stop(null);
                swallow(() -> results.emit(Iterables.toString(values)));
              });

      assertThatThrownBy(() -> harness.run(step, TWO_GROUPS))
          .isInstanceOf(AttemptStoppedException.class);
    }
  }

  private void checkGroups(
      @Nullable Order<String> valueOrder, Comparator<? super String> comparator, int read)
      throws Exception {
    GroupFunction<Object, String, String> list =
        (key, values, results) -> results.emit(Iterables.toString(Iterables.limit(values, read)));
    inEverySetting(
        (harness, input) -> {
          for (KeyDomain domain : KeyDomain.values()) {
            List<Input> partitions = new ArrayList<>();
            List<Pair<Integer, String>> expected = new ArrayList<>();
            for (int count : new int[] {120, 0, 10}) {
              List<Pair<Object, String>> rows = domain.rows(random, count, "value");
              partitions.add(input.of(rows));
              for (Map.Entry<Object, List<String>> group : domain.groups(rows).entrySet()) {
                List<String> values = group.getValue().stream().sorted(comparator).toList();
                String listed = Iterables.toString(Iterables.limit(values, read));
                expected.add(new Pair<>(domain.numberOf(group.getKey()), listed));
              }
            }

            List<Pair<Object, String>> actual =
                harness.run(Grouping.groups(valueOrder, list), partitions, List.of());

            assertThat(numbered(actual, domain)).isEqualTo(expected);
          }
        });
  }

  private void assertFails(GroupFunction<Integer, String, String> function, String reason) {
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      assertThatThrownBy(() -> harness.run(Grouping.groups(null, function), TWO_GROUPS))
          .isInstanceOf(DataflowException.class)
          .hasMessageContaining(reason);
    }
  }

  /** Reads the left values while another pass over them is under way, and then the right ones. */
  private static String describe(Iterable<String> left, Iterable<String> right) {
    StringBuilder text = new StringBuilder();
    for (String value : left) {
      text.append(value).append(Iterables.toString(left).hashCode());
    }
    return text + Iterables.toString(right) + Iterables.size(right);
  }

  private static List<Pair<Integer, String>> numbered(
      List<Pair<Object, String>> rows, KeyDomain domain) {
    return Lists.transform(rows, row -> new Pair<>(domain.numberOf(row.key()), row.value()));
  }

  private static void swallow(Runnable work) {
    assertThatThrownBy(work::run).isInstanceOf(RuntimeException.class);
  }
}
