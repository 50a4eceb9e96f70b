package io.millrace.cli.compare;

import io.millrace.cli.compare.records.Findings;
import io.millrace.cli.compare.records.OpenOrder;
import io.millrace.cli.compare.records.OutputFiles;
import io.millrace.cli.compare.records.Printable;
import io.millrace.cli.compare.records.Verdict;
import io.millrace.cluster.Cluster;
import io.millrace.core.tracker.JobStatus;
import io.millrace.mapreduce.client.JobWatcher.Submission;
import io.millrace.mapreduce.client.StagedJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;

/** A job that stock Hadoop has run, and the judgement of Millrace's run against that. */
final class JobCheck {
  private final JobConf conf;
  private final Path workspace;
  private final RealOutput real;
  private final StockRun.Outcome stock;
  private final Set<String> strayFiles;
  private final long startMillis = System.currentTimeMillis();

  private JobCheck(
      JobConf conf,
      Path workspace,
      RealOutput real,
      StockRun.Outcome stock,
      Set<String> strayFiles) {
    this.conf = conf;
    this.workspace = workspace;
    this.real = real;
    this.stock = stock;
    this.strayFiles = strayFiles;
  }

  /** Runs the job on stock Hadoop, in an empty directory. */
  static JobCheck begin(Submission job, Path workspace) throws IOException, InterruptedException {
    JobConf conf = new JobConf(job.conf());
    RealOutput real = new RealOutput(conf);
    StockRun.Outcome stock;
    Set<String> strayFiles;
    try {
      stock = new StockRun(job, workspace, real).run();
      strayFiles = real.written().keySet();
    } finally {
      real.release();
    }
    return new JobCheck(conf, workspace, real, stock, strayFiles);
  }

  Findings ended(JobStatus status) {
    if (status.state() == JobStatus.State.KILLED) {
      return new Findings().add(Verdict.NOT_CHECKED, "It was killed");
    }
    if (status.state() == JobStatus.State.FAILED) {
      return failed(status.failure());
    }
    Findings findings = new Findings();
    String time = "Time: Millrace " + seconds(status.finishMillis() - startMillis);
    if (stock.failure() != null) {
      return findings.add(Verdict.SAME, time).add(Verdict.NOT_CHECKED, stockFailure());
    }
    findings.add(Verdict.SAME, time + ", Hadoop " + seconds(stock.millis()));
    if (!strayFiles.isEmpty()) {
      return findings.add(
          Verdict.NOT_CHECKED,
          "Its tasks find the real output directory by themselves, so stock Hadoop's wrote there: "
              + Printable.of(strayFiles.toString()));
    }
    try {
      compare(status.id(), findings);
    } catch (IOException | InterruptedException | RuntimeException e) {
      findings.add(Verdict.UNDECIDED, "The comparison failed: " + Printable.of(e.toString()));
    }
    return findings;
  }

  /** Judges a job that Millrace did not complete. */
  Findings failed(String reason) {
    Findings findings = new Findings();
    findings.add(Verdict.NOT_CHECKED, "Millrace failed: " + Printable.of(reason));
    return stock.failure() == null
        ? findings.add(Verdict.DIFFERENT, "Stock Hadoop succeeded in " + seconds(stock.millis()))
        : findings.add(Verdict.NOT_CHECKED, stockFailure());
  }

  private void compare(String id, Findings findings) throws IOException, InterruptedException {
    Counters ours = StagedJob.toHadoop(Cluster.of(conf).jobTracker().counters(id));
    CounterComparison.compare(ours, stock.counters(), findings);
    boolean text =
        Set.of(TextOutputFormat.class, org.apache.hadoop.mapred.TextOutputFormat.class)
            .contains(Obstacles.outputFormat(conf));
    new OutputFiles(conf, text, openOrder(), workspace)
        .compare(real.written(), OutputFiles.under(stock.output(), conf), findings);
  }

  private OpenOrder openOrder() {
    if (conf.getNumReduceTasks() == 0) {
      boolean threaded =
          MultithreadedMapper.class.getName().equals(conf.get(MRJobConfig.MAP_CLASS_ATTR))
              || MultithreadedMapRunner.class.isAssignableFrom(conf.getMapRunnerClass());
      return threaded ? OpenOrder.RECORDS : OpenOrder.NONE;
    }
    long groups = stock.counters().findCounter(TaskCounter.REDUCE_INPUT_GROUPS).getValue();
    long records = stock.counters().findCounter(TaskCounter.REDUCE_OUTPUT_RECORDS).getValue();
    return groups == records ? OpenOrder.VALUES : OpenOrder.RECORDS;
  }

  private String stockFailure() {
    return "Stock Hadoop failed: " + Printable.of(String.valueOf(stock.failure()));
  }

  private static String seconds(long millis) {
    return String.format(Locale.ROOT, "%.2f s", millis / 1000.0);
  }
}
