package io.millrace.dataflow.internal.join;

import static io.millrace.dataflow.internal.step.StepHarness.decoded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.step.KeyDomain;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepHarness;
import io.millrace.dataflow.internal.step.StepHarness.Input;
import io.millrace.dataflow.internal.step.StepHarness.Stored;
import io.millrace.dataflow.internal.step.StepTestBase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.Test;

public class JoinsTest extends StepTestBase {
  private static final PairFunction<String, String, String> CONCATENATE = (l, r) -> l + "+" + r;

  private final Random random = new Random(3);

  @Test
  public void everyKindOnEitherSideAgreesWithPlainJava() throws Exception {
    inEverySetting(
        (harness, input) -> {
          for (KeyDomain domain : KeyDomain.values()) {
            int size = domain == KeyDomain.MANY_LONGS ? 100 : 20;
            List<List<Pair<Object, String>>> inputs = new ArrayList<>();
            List<List<Pair<Object, String>>> sides = new ArrayList<>();
            for (int[] counts : new int[][] {{size, size}, {0, 3}, {3, 0}, {0, 0}, {5, 5}}) {
              inputs.add(domain.rows(random, counts[0], "input"));
              sides.add(domain.rows(random, counts[1], "side"));
            }
            checkEveryKind(harness, input, domain, inputs, sides);
          }
        });
  }

  @Test
  public void aTableBeyondTheCacheGivesResultsInTheInputsOrder() throws Exception {
    List<Pair<Object, String>> side = new ArrayList<>();
    List<Pair<Object, String>> rows = new ArrayList<>();
    for (long i = 0; i < 20_000; i++) {
      side.add(new Pair<>((long) random.nextInt(30_000), "side" + i));
      // Short values wait in batches, which the first long one puts an end to.
      rows.add(new Pair<>((long) random.nextInt(30_000), "in".repeat(i == 9_999 ? 50 : 1) + i));
    }
    List<String> expected = plainJoin(JoinKind.FULL, KeyDomain.MANY_LONGS, rows, side);
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      Step join = Joins.hash(JoinKind.FULL, false, false, CONCATENATE);
      List<Stored> sides = List.of(harness.stored(side));
      for (Input input : List.of(decoded(rows), harness.stored(rows))) {
        List<Pair<Object, String>> actual = harness.run(join, List.of(input), sides);

        assertThat(Lists.transform(actual, Pair::value)).isEqualTo(expected);
      }
    }
  }

  @Test
  public void theFewMatchesOfManyProbesAreAllFound() throws Exception {
    List<Pair<Object, String>> side = new ArrayList<>();
    List<Pair<Object, String>> rows = new ArrayList<>();
    for (long i = 0; i < 20_000; i++) {
      side.add(new Pair<>(10 * i, "side"));
      rows.add(new Pair<>((long) random.nextInt(200_000), "input" + i));
    }
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      Step join = Joins.hash(JoinKind.INNER, false, true, CONCATENATE);

      List<Pair<Object, String>> actual =
          harness.run(
              join,
              List.of(
                  decoded(rows.subList(0, 10_000)), harness.stored(rows.subList(10_000, 20_000))),
              List.of(harness.stored(side)));

      assertThat(Lists.transform(actual, Pair::value))
          .isEqualTo(plainJoin(JoinKind.INNER, KeyDomain.MANY_LONGS, rows, side));
    }
  }

  @Test
  public void aBroadcastSideServesEveryPartitionWhetherOrNotItFits() throws Exception {
    KeyDomain domain = KeyDomain.MANY_LONGS;
    List<Pair<Object, String>> side = domain.rows(random, 100, "side");
    List<Pair<Object, String>> rows = domain.rows(random, 100, "input");
    inEverySetting(
        (harness, input) -> {
          for (JoinKind kind :
              List.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.SEMI, JoinKind.ANTI)) {
            List<Pair<Object, String>> actual =
                harness.run(
                    Joins.hash(kind, false, true, CONCATENATE),
                    List.of(input.of(rows.subList(0, 40)), input.of(rows.subList(40, 100))),
                    Collections.nCopies(2, harness.stored(side)));

            assertThat(Lists.transform(actual, Pair::value))
                .containsExactlyInAnyOrderElementsOf(plainJoin(kind, domain, rows, side));
          }
        });
  }

  @Test
  public void aBroadcastSideThatFitsIsReadOnce() throws Exception {
    List<Pair<Integer, String>> rows = List.of(new Pair<>(1, "a"));
    try (StepHarness harness = harness(StepHarness.AMPLE)) {
      assertThat(
              harness.run(
                  Joins.hash(JoinKind.RIGHT, true, true, CONCATENATE),
                  Collections.nCopies(3, decoded(rows)),
                  Collections.nCopies(3, harness.stored(rows))))
          .hasSize(3);
      assertThat(harness.sideReads()).isOne();
    }
  }

  @Test
  public void aSideWhoseOwnRowsAreResultsCannotBeBroadcast() {
    for (JoinKind kind : List.of(JoinKind.LEFT, JoinKind.FULL, JoinKind.SEMI, JoinKind.ANTI)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Joins.hash(kind, true, true, CONCATENATE));
    }
  }

  @Test
  public void aKeyWithSeveralFormsComesOutInOneWhateverTheMethod() throws Exception {
    List<Pair<Double, String>> rows = List.of(new Pair<>(-0.0, "a"));
    inEverySetting(
        (harness, input) -> {
          for (Step join : bothMethods(JoinKind.INNER, false, CONCATENATE)) {
            assertThat(harness.run(join, List.of(input.of(rows)), List.of(harness.stored(rows))))
                .containsExactly(new Pair<>(0.0, "a+a"));
          }
        });
  }

  @Test
  public void changesByTheCallerTheJoinerOrTheNextOperatorReachNoOtherPair() throws Exception {
    PairFunction<long[], long[], Long> spoil = (left, right) -> left[0]++ + right[0]++;
    long[] key = {1};
    Input reusing =
        receiver -> {
          for (long[] value = {10}; value[0] <= 20; value[0] += 10) {
            receiver.accept(key, value);
          }
        };
    List<Pair<long[], long[]>> side =
        List.of(new Pair<>(key, new long[] {100}), new Pair<>(key, new long[] {200}));
    inEverySetting(
        (harness, input) -> {
          for (Step join : bothMethods(JoinKind.INNER, false, spoil)) {
            List<Long> sums = new ArrayList<>();
            harness.run(
                join,
                List.of(reusing),
                List.of(harness.stored(side)),
                (long[] joinKey, Long sum) -> sums.add(joinKey[0]++ + sum));

            assertThat(sums).containsExactly(111L, 211L, 121L, 221L);
          }
        });
  }

  @Test
  public void aGiantKeyOnBothSidesStaysWithinTheBudget() throws Exception {
    long budget = 256 << 10;
    List<Pair<Integer, String>> rows = Collections.nCopies(60, new Pair<>(1, "x".repeat(20_000)));
    PairFunction<String, String, Integer> lengths = (left, right) -> left.length() + right.length();
    try (StepHarness harness = harness(budget)) {
      Multiset<Integer> results = HashMultiset.create();

      harness.run(
          Joins.hash(JoinKind.FULL, false, false, lengths),
          List.of(decoded(rows)),
          List.of(harness.stored(rows)),
          (Integer key, Integer length) -> {
            results.add(length);
            assertThat(harness.usedBytes()).isLessThan(budget + budget / 4);
          });

      assertThat(results.count(40_000)).isEqualTo(60 * 60);
    }
  }

  @Test
  public void rowsLargerThanAnyPageAreJoined() throws Exception {
    List<Pair<Object, String>> rows =
        List.of(new Pair<>(1L, "a"), new Pair<>(1L, "b".repeat(300_000)), new Pair<>(1L, "c"));
    inEverySetting(
        (harness, input) -> {
          Step join = Joins.hash(JoinKind.FULL, false, false, CONCATENATE);

          List<Pair<Object, String>> actual =
              harness.run(join, List.of(input.of(rows)), List.of(harness.stored(rows)));

          assertThat(Lists.transform(actual, Pair::value))
              .isEqualTo(plainJoin(JoinKind.FULL, KeyDomain.MANY_LONGS, rows, rows));
        });
  }

  private static void checkEveryKind(
      StepHarness harness,
      InputForm form,
      KeyDomain domain,
      List<List<Pair<Object, String>>> inputs,
      List<List<Pair<Object, String>>> sides)
      throws Exception {
    List<Input> partitions = new ArrayList<>();
    List<Stored> storedSides = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      partitions.add(form.of(withKeyInValue(inputs.get(i), domain)));
      storedSides.add(harness.stored(withKeyInValue(sides.get(i), domain)));
    }
    for (JoinKind kind : JoinKind.values()) {
      for (boolean sideIsLeft : new boolean[] {false, true}) {
        Multiset<String> expected = HashMultiset.create();
        for (int i = 0; i < inputs.size(); i++) {
          List<Pair<Object, String>> left = (sideIsLeft ? sides : inputs).get(i);
          List<Pair<Object, String>> right = (sideIsLeft ? inputs : sides).get(i);
          expected.addAll(
              plainJoin(kind, domain, withKeyInValue(left, domain), withKeyInValue(right, domain)));
        }
        for (Step join : bothMethods(kind, sideIsLeft, CONCATENATE)) {
          List<Pair<Object, String>> actual = harness.run(join, partitions, storedSides);

          assertThat(HashMultiset.create(Lists.transform(actual, Pair::value)))
              .as("%s on %s, side is left: %s", kind, domain, sideIsLeft)
              .isEqualTo(expected);
          assertThat(actual).allMatch(row -> row.value().contains(label(row.key(), domain)));
        }
      }
    }
  }

  private static List<Pair<Object, String>> withKeyInValue(
      List<Pair<Object, String>> rows, KeyDomain domain) {
    return Lists.transform(
        rows, row -> new Pair<>(row.key(), row.value() + label(row.key(), domain)));
  }

  private static String label(Object key, KeyDomain domain) {
    return "[" + domain.numberOf(key) + "]";
  }

  private static List<Step> bothMethods(
      JoinKind kind, boolean sideIsLeft, PairFunction<?, ?, ?> joiner) {
    return List.of(
        Joins.hash(kind, sideIsLeft, false, joiner), Joins.merge(kind, sideIsLeft, joiner));
  }

  private static List<String> plainJoin(
      JoinKind kind,
      KeyDomain domain,
      List<Pair<Object, String>> left,
      List<Pair<Object, String>> right) {
    Map<Object, List<String>> lefts = domain.groups(left);
    Map<Object, List<String>> rights = domain.groups(right);
    List<String> results = new ArrayList<>();
    for (Pair<Object, String> row : left) {
      List<String> partners = rights.getOrDefault(row.key(), List.of());
      if (kind == JoinKind.SEMI || kind == JoinKind.ANTI) {
        if (partners.isEmpty() == (kind == JoinKind.ANTI)) {
          results.add(row.value());
        }
      } else if (partners.isEmpty() && (kind == JoinKind.LEFT || kind == JoinKind.FULL)) {
        results.add(row.value() + "+null");
      } else {
        partners.forEach(partner -> results.add(row.value() + "+" + partner));
      }
    }
    for (Pair<Object, String> row : right) {
      if (!lefts.containsKey(row.key()) && (kind == JoinKind.RIGHT || kind == JoinKind.FULL)) {
        results.add("null+" + row.value());
      }
    }
    return results;
  }
}
