package io.millrace.mapreduce.oracle;

import static org.apache.hadoop.mapreduce.TaskCounter.COMBINE_INPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.COMBINE_OUTPUT_RECORDS;
import static org.apache.hadoop.mapreduce.TaskCounter.REDUCE_INPUT_GROUPS;
import static org.apache.hadoop.mapreduce.TaskCounter.REDUCE_INPUT_RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** {@code -Drandom.seeds=500} runs more jobs, and {@code -Drandom.seed=17} replays one. */
@RunWith(Parameterized.class)
public class RandomJobsTest {
  private static final String AMPLE = "256m";

  @Rule public final Engines engines = new Engines();
  @Rule public final Timeout timeout = Timeout.seconds(180);
  @Parameterized.Parameter public int seed;

  @Parameterized.Parameters(name = "seed {0}")
  public static List<Integer> seeds() {
    Integer only = Integer.getInteger("random.seed");
    int count = Integer.getInteger("random.seeds", 2 * KeyKind.values().length);
    return only != null ? List.of(only) : IntStream.range(0, count).boxed().toList();
  }

  @Test
  public void agreesWithStockHadoop() throws Exception {
    RandomJob job = new RandomJob(seed, engines.file("input"));
    JobResult expected = engines.run(engines.stock(), job);

    compare(job, expected, AMPLE, job.pick(true, true, false));
    compare(job, expected, job.pick("4k", "4k", "48k", "1m"), job.pick(true, true, true, false));
  }

  private void compare(RandomJob job, JobResult expected, String memory, boolean fastPaths) {
    String[] settings = {
      "millrace.memory=" + memory,
      "millrace.fastpaths=" + fastPaths,
      "millrace.slots=" + job.pick(1, 2, 4),
      "millrace.mode=" + job.pick("pipelined", "materialized"),
      "mapreduce.map.maxattempts=1",
      "mapreduce.reduce.maxattempts=1"
    };
    try {
      JobResult actual = engines.run(engines.millrace(settings), job);
      if (job.isDisordered()) {
        actual.withSortedLines().assertSameAs(expected.withSortedLines(), REDUCE_INPUT_GROUPS);
      } else if (job.combinesOnce(memory.equals(AMPLE))) {
        actual.assertSameAs(expected);
      } else {
        actual.assertSameAs(
            expected, COMBINE_INPUT_RECORDS, COMBINE_OUTPUT_RECORDS, REDUCE_INPUT_RECORDS);
      }
      assertThat(engines.scratchFiles()).isEmpty();
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "-Drandom.seed=" + seed + " " + job + " with " + List.of(settings) + ": " + e, e);
    }
  }
}
