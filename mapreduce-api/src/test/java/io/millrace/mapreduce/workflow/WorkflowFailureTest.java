package io.millrace.mapreduce.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.workflow.Site.Initials;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.Rule;
import org.junit.Test;

/** Workflows that are refused, fail or are interrupted. */
@SuppressWarnings("SameNameButDifferent") // A mapper and a reducer each inherit a Context.
public class WorkflowFailureTest {
  @Rule public final Engines engines = new Engines();

  private Site site(String... settings) throws IOException {
    return new Comparison(engines).site(engines.millrace(settings));
  }

  private static void assertRefused(Site site, Workflow workflow, String... words)
      throws IOException {
    assertThatThrownBy(() -> workflow.run(false))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(words);
    assertThat(site.has("a")).isFalse();
  }

  @Test
  public void badWorkflowsAreRefusedBeforeAnyWork() throws Exception {
    Site site = site("millrace.mode=materialized");
    engines.write("site-0/taken/file", "");
    Job a = site.count("a");
    assertRefused(site, Workflow.of(a, site.sum("taken", "a")), "taken already exists");
    assertRefused(
        site, Workflow.of(a, site.sum("b", "a", "typo")), "does not exist", "typo", "\"b\"");
    assertRefused(site, Workflow.of(a, site.count("a")), "\"a #1\" and \"a #2\" both write");
    assertRefused(
        site,
        Workflow.of(a, site.sum("b", "a", "c"), site.sum("c", "b")),
        "cycle: \"b\" needs \"c\" needs \"b\"");
    assertRefused(site, Workflow.of(a).keep(site.path("typo")), "Cannot keep", "typo");
  }

  /** Fails always, or once if it is given a marker file to delete. */
  static class Failing extends Initials {
    @Override
    protected void map(Text word, LongWritable count, Context context)
        throws IOException, InterruptedException {
      String marker = context.getConfiguration().get("marker");
      if (marker == null || new File(marker).delete()) {
        throw new IllegalStateException("bad record");
      }
      super.map(word, count, context);
    }
  }

  /** Would hide any exception that reached it from the next job's mapper. */
  static class Swallowing extends LongSumReducer<Text> {
    @Override
    public void reduce(Text word, Iterable<LongWritable> counts, Context context) {
      try {
        super.reduce(word, counts, context);
      } catch (IOException | InterruptedException | RuntimeException e) {
        context.getCounter("errors", "hidden").increment(1);
      }
    }
  }

  @Test
  public void aFailedMapperIsNamedAndOnlyCompletedJobsAreMarked() throws Exception {
    new Comparison(engines).writeText(25_000);
    Site site = site("mapreduce.map.maxattempts=1");
    Job a = site.count("a");
    a.setReducerClass(Swallowing.class);
    Job apart = site.count("apart");
    Job b = site.sum("b", Failing.class, "a");

    WorkflowResult result =
        Workflow.of(a, b, site.mapOnly("c", "b"), apart).keep(site.path("a")).run(false);

    assertThat(result.isSuccessful()).isFalse();
    assertThat(result.failure().orElseThrow())
        .contains(
            "In job \"b\", attempt_", "_m_", "at record 1 of the output of task_", "bad record");
    assertThat(site.has("a/_SUCCESS") || site.has("b/_SUCCESS") || site.has("c")).isFalse();
    assertThat(site.has("a/_temporary") || site.has("b/_temporary")).isFalse();
    assertThat(site.has("apart/_SUCCESS")).isTrue();
    assertThat(result.counters(apart)).isPresent();
    assertThat(result.counters(b)).isEmpty();
    assertNoHalfRuns();
  }

  @Test
  public void aRetriedTaskCountsAndWritesItsRecordsOnce() throws Exception {
    Comparison.Outcome outcome =
        new Comparison(engines)
            .check(
                site -> {
                  Job b = site.sum("b", Failing.class, "a");
                  b.getConfiguration().set("marker", engines.file("marker").toString());
                  if ("pipelined".equals(site.conf().get("millrace.mode"))) {
                    engines.write("marker", "");
                  }
                  return List.of(site.count("a"), b, site.sum("c", "b"));
                },
                "a");
    assertThat(outcome.written()).containsExactly("a", "c");
    assertThat(engines.file("marker")).doesNotExist();
  }

  @Test
  public void aReducersWrongClassFailsAsItWouldInAFile() throws Exception {
    Site site = site();
    Job a = site.count("a");
    a.setMapOutputValueClass(LongWritable.class);
    a.setOutputValueClass(IntWritable.class);

    WorkflowResult result = Workflow.of(a, site.sum("b", Initials.class, "a")).run(false);

    assertThat(result.failure().orElseThrow()).contains("In job \"a\"", "wrong value class");
    assertNoHalfRuns();
  }

  @Test
  public void aDeclaredDependencyHoldsAJobBack() throws Exception {
    Site site = site();
    Job failing = site.count("a");
    failing.setMapOutputKeyClass(IntWritable.class);
    ControlledJob first = new ControlledJob(failing, null);
    JobControl control = new JobControl("group");
    control.addJob(new ControlledJob(site.count("b"), List.of(first)));
    assertRefused(
        site, Workflow.of(control), "\"b\" depends on \"a\", which is not in the workflow");
    control.addJob(first);

    assertThat(Workflow.of(control).run(false).failure().orElseThrow()).contains("Type mismatch");
    assertThat(site.has("b")).isFalse();
  }

  /** Waits until it is interrupted. */
  static class Stalled extends Initials {
    static final CountDownLatch STARTED = new CountDownLatch(1);

    @Override
    protected void map(Text word, LongWritable count, Context context) throws InterruptedException {
      STARTED.countDown();
      new CountDownLatch(1).await();
    }
  }

  @Test(timeout = 60_000)
  public void anInterruptKillsTheJobs() throws Exception {
    Site site = site();
    Workflow workflow = Workflow.of(site.count("a"), site.sum("b", Stalled.class, "a"));
    FutureTask<WorkflowResult> run = new FutureTask<>(() -> workflow.run(false));
    Thread driver = new Thread(run);
    driver.start();
    Stalled.STARTED.await();

    driver.interrupt();

    assertThatThrownBy(run::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(site.has("a") || site.has("b/_SUCCESS") || site.has("b/_temporary")).isFalse();
    assertNoHalfRuns();
  }

  private static void assertNoHalfRuns() {
    assertThat(Thread.getAllStackTraces().values().stream().flatMap(Arrays::stream))
        .noneMatch(frame -> frame.getClassName().contains(".fused."));
  }
}
