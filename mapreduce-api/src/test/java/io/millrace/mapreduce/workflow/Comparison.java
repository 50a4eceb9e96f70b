package io.millrace.mapreduce.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;

/**
 * Runs jobs one by one on stock Hadoop and as a workflow in both modes, and requires one result.
 */
final class Comparison {
  /** Lists jobs in an order in which they can run one by one. */
  interface Scenario {
    List<Job> jobs(Site site) throws Exception;
  }

  /** What the pipelined run said, and the jobs whose directories it wrote. */
  record Outcome(String explanation, List<String> written) {}

  private final Engines engines;
  private int sites;

  Comparison(Engines engines) {
    this.engines = engines;
  }

  Site site(Configuration conf) throws IOException {
    if (!Files.exists(engines.file("text"))) {
      writeText(300);
    }
    return new Site(conf, engines.path("site-" + sites++), engines.path("text"));
  }

  void writeText(int lines) throws IOException {
    Random random = new Random(7);
    for (String file : List.of("text/a", "text/b")) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < 3 * lines; i++) {
        text.append(Integer.toString(random.nextInt(3 * lines), 9)).append(i % 3 == 2 ? '\n' : ' ');
      }
      engines.write(file, text.toString());
    }
  }

  Outcome check(Scenario scenario, String... kept) throws Exception {
    List<JobResult> expected = new ArrayList<>();
    for (Job job : scenario.jobs(site(engines.stock()))) {
      assertThat(job.waitForCompletion(false)).as(job.getJobName()).isTrue();
      expected.add(JobResult.of(job));
    }
    assertThat(run(scenario, "materialized", expected, kept).written).hasSameSizeAs(expected);
    return run(scenario, "pipelined", expected, kept);
  }

  private Outcome run(Scenario scenario, String mode, List<JobResult> expected, String... kept)
      throws Exception {
    Site site = site(engines.millrace("millrace.mode=" + mode));
    List<Job> jobs = scenario.jobs(site);
    Workflow workflow = Workflow.of(jobs.toArray(new Job[0]));
    for (String name : kept) {
      workflow.keep(site.path(name));
    }
    String explanation = workflow.explain();
    WorkflowResult result = workflow.run(false);
    assertThat(result.failure()).as(explanation).isEmpty();
    List<String> written = new ArrayList<>();
    for (int i = 0; i < jobs.size(); i++) {
      Job job = jobs.get(i);
      JobResult wanted = expected.get(i);
      Counters counters = result.counters(job).orElseThrow();
      if (site.has(job.getJobName())) {
        written.add(job.getJobName());
        JobResult.of(job, counters).assertSameAs(wanted);
      } else {
        new JobResult(wanted.files(), counters).assertSameAs(wanted);
      }
      assertThat(ownCounters(counters)).isEqualTo(ownCounters(wanted.counters()));
    }
    assertThat(written).contains(jobs.get(jobs.size() - 1).getJobName());
    return new Outcome(explanation, written);
  }

  private static Map<String, Long> ownCounters(Counters counters) {
    Map<String, Long> own = new TreeMap<>();
    counters.getGroup("seen by").forEach(counter -> own.put(counter.getName(), counter.getValue()));
    return own;
  }
}
