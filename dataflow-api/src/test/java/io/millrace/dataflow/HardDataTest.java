package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** Keys and sizes on which engines are known to go wrong, with and without spilling. */
@RunWith(Parameterized.class)
public class HardDataTest {
  private static final double OTHER_NAN = Double.longBitsToDouble(0xfff8000000000123L);

  @Rule public final Flows flows = new Flows();

  @Parameter(0)
  public String mode;

  @Parameter(1)
  public String memory;

  private Dataflow flow;

  @Parameters(name = "{0} in {1}")
  public static List<Object[]> settings() {
    return List.of(new Object[] {"pipelined", "4k"}, new Object[] {"materialized", "64m"});
  }

  @Before
  public void open() {
    flow = flows.open("millrace.mode=" + mode, "millrace.memory=" + memory);
  }

  private <T> Dataset<T> manyCopies(List<T> values) {
    List<T> all = new ArrayList<>();
    Collections.nCopies(100, values).forEach(all::addAll);
    return flow.from(all);
  }

  @Test
  public void nullZerosAndNansAreThreeKeysInEveryOperator() {
    Dataset<Double> numbers = manyCopies(Arrays.asList(OTHER_NAN, 0.0, null, -0.0, Double.NaN));
    KeyedDataset<Double, Double> keyed = numbers.keyBy(n -> n);
    List<Pair<Double, Long>> counts =
        List.of(new Pair<>(null, 100L), new Pair<>(0.0, 200L), new Pair<>(Double.NaN, 200L));

    assertThat(keyed.count().collect()).hasSameElementsAs(counts);
    assertThat(keyed.mapGroups((key, all) -> (long) Iterables.size(all)).collect())
        .hasSameElementsAs(counts);
    for (JoinHint hint : JoinHint.values()) {
      KeyedDataset<Double, Double> others = flow.of(null, -0.0, OTHER_NAN).keyBy(n -> n);
      assertThat(keyed.join(others.hint(hint), (a, b) -> a).count().collect())
          .hasSameElementsAs(counts);
    }
    List<Double> sorted = numbers.sort(Order.natural(), 3).collect();
    assertThat(sorted.subList(0, 100)).containsOnlyNulls();
    assertThat(sorted.subList(100, 300)).containsOnly(0.0, -0.0);
    assertThat(sorted.subList(300, 500)).containsOnly(Double.NaN);
  }

  @Test
  public void stringsSortByCodePoint() {
    List<String> rising = List.of("", "a", "a\0", "a\0b", "é", "\uffff", "\ud83d\ude00");

    assertThat(manyCopies(rising).distinct().sort().collect()).isEqualTo(rising);
    assertThat(manyCopies(rising).top(1, Order.<String>natural().reversed()).collect())
        .containsExactly("\ud83d\ude00");
  }

  @Test
  public void emptyAndAllEqualInputsSort() {
    assertThat(flow.<String>of().sort(Order.natural(), 4).collect()).isEmpty();
    assertThat(flow.range(0, 3000).sort(Order.by(n -> "same"), 4).collect())
        .isEqualTo(LongStream.range(0, 3000).boxed().toList());
  }

  @Test
  public void aSelfJoinFinishesWithNoMemoryToSpare() {
    KeyedDataset<Long, Long> numbers = flow.range(0, 5000).keyBy(n -> n / 2);

    assertThat(numbers.join(numbers, (a, b) -> a - b).values().keyBy(d -> d).count().collect())
        .containsOnly(new Pair<>(0L, 5000L), new Pair<>(1L, 2500L), new Pair<>(-1L, 2500L));
  }

  @Test
  public void aRecordLargerThanAnyBufferPassesEveryEdge() {
    Dataset<String> texts = flow.of(3, 3 << 20, 1).map(length -> "x".repeat(length));

    assertThat(
            texts
                .keyBy(text -> text)
                .join(texts.distinct().keyBy(text -> text), (a, b) -> a)
                .values()
                .sort()
                .map(String::length)
                .collect())
        .containsExactly(1, 3, 3 << 20);
  }
}
