package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import io.millrace.dataflow.RandomPlan.Keyed;
import io.millrace.dataflow.RandomPlan.Plain;
import io.millrace.dataflow.RandomPlan.Row;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameter;
import org.junit.runners.Parameterized.Parameters;

/** {@code -Drandom.seeds=N} tries more programs, and {@code -Drandom.first=N} other ones. */
@RunWith(Parameterized.class)
public class RandomPlansTest {
  @Rule public final Flows flows = new Flows();
  @Parameter public int seed;

  @Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    int first = Integer.getInteger("random.first", 0);
    return IntStream.range(first, first + Integer.getInteger("random.seeds", 48)).boxed().toList();
  }

  @Test
  public void agreesWithPlainLists() {
    Random random = new Random(seed * 7919L);
    Dataflow flow =
        flows.open(
            "millrace.mode=" + (seed % 2 == 0 ? "pipelined" : "materialized"),
            "millrace.memory=" + (seed % 4 < 2 ? "4k" : "64m"),
            "millrace.slots=" + (1 + random.nextInt(4)),
            "mapreduce.input.fileinputformat.split.maxsize=" + (seed % 8 < 4 ? "6k" : "128m"));
    RandomPlan plan = new RandomPlan(flow, random);
    for (int check = 0; check < 3; check++) {
      for (int i = 0; i < 7; i++) {
        plan.grow();
      }
      check(flow, plan.plains.get(plan.plains.size() - 1));
      check(flow, plan.keyeds.get(plan.keyeds.size() - 1));
    }
  }

  private static void check(Dataflow flow, Plain plain) {
    assertThat(plain.dataset().explain().toString()).contains("Stage");
    List<Row> rows = plain.dataset().collect();
    assertThat(HashMultiset.create(rows))
        .as("%s", flow.lastRun())
        .isEqualTo(HashMultiset.create(plain.rows()));
    if (plain.ordered()) {
      assertThat(rows).as("%s", flow.lastRun()).isEqualTo(plain.rows());
    }
  }

  private static void check(Dataflow flow, Keyed keyed) {
    assertThat(HashMultiset.create(keyed.dataset().collect()))
        .as("%s", flow.lastRun())
        .isEqualTo(HashMultiset.create(keyed.pairs()));
  }
}
