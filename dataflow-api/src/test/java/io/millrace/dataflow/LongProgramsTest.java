package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Rule;
import org.junit.Test;

/** Programs that are deep, wide or large. */
public class LongProgramsTest {
  @Rule public final Flows flows = new Flows();

  private static Dataset<Long> plus(Dataset<Long> numbers, int ones) {
    Dataset<Long> result = numbers;
    for (int i = 0; i < ones; i++) {
      result = result.map(n -> n + 1);
    }
    return result;
  }

  @Test
  public void thousandsOfOperatorsRunInAChainAndInALoop() {
    Dataset<Long> looped = flows.open().of(0L).iterate(2, state -> plus(state, 5000));

    assertThat(plus(looped, 5000).collect()).containsExactly(15_000L);
  }

  @Test
  public void hundredsOfUnionsShareAShuffle() {
    Dataflow flow = flows.open();
    Dataset<Long> all = flow.of(0L);
    for (long i = 0; i < 200; i++) {
      all = all.union(flow.of(i));
    }

    assertThat(all.distinct().count()).isEqualTo(200);
  }

  @Test
  public void nestedLoopsRunPastTheirCheckpoints() {
    Dataflow flow = flows.open();
    Dataset<Long> one = flow.of(1L).cache();

    Dataset<Long> sum =
        one.iterate(
            3,
            outer -> outer.iterate(30, inner -> inner.mapWith(one, (n, ones) -> n + ones.get(0))),
            (before, after) -> after.collect().get(0) > 50);

    assertThat(sum.collect()).containsExactly(61L);
  }

  @Test(timeout = 20_000)
  public void aPlanForATerabyteIsExplained() {
    Dataset<Long> distinct = flows.open().range(0, 1L << 37).distinct();

    assertThat(distinct.explain().toString()).contains("Stage 0: 8192 tasks", "distinct (final)");
  }
}
