package io.millrace.mapreduce.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.JobResult;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.junit.After;

/** Runs a job in a JVM of its own, which has a small heap and 256 descriptors beyond its jars. */
public abstract class SmallProcesses extends FailingJobs {
  static final String HOLDING = "holding";

  private Process process;

  @After
  public void endProcess() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }

  Process start(Job job, String heap) throws Exception {
    try (OutputStream out = Files.newOutputStream(engines.file("job.xml"))) {
      job.getConfiguration().writeXml(out);
    }
    String classPath = System.getProperty("java.class.path");
    long descriptors = 256 + classPath.chars().filter(c -> c == ':').count();
    process =
        new ProcessBuilder(
                "sh",
                "-c",
                "ulimit -n " + descriptors + " && exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                heap,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Main.class.getName(),
                engines.getRoot().toString())
            .redirectErrorStream(true)
            .start();
    return process;
  }

  /** Returns what the process printed, once it has ended and left no scratch directory. */
  String awaitExit(int status) throws Exception {
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isEqualTo(status);
    assertThat(engines.file("scratch")).isEmptyDirectory();
    return printed;
  }

  JobResult succeed(Job job, String heap) throws Exception {
    start(job, heap);
    awaitExit(0);
    Counters counters = new Counters();
    try (var in = new DataInputStream(Files.newInputStream(engines.file("counters")))) {
      counters.readFields(in);
    }
    return JobResult.of(job, counters);
  }

  static final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
      Job job = Job.getInstance(new JobConf(args[0] + "/job.xml"));
      if (job.getConfiguration().getBoolean(HOLDING, false)) {
        new Words()
            .at(
                Words.Place.REDUCE,
                (word, attempt) -> {
                  System.out.println(HOLDING);
                  new CountDownLatch(1).await();
                });
      }
      if (!job.waitForCompletion(false)) {
        System.out.println(job.getStatus().getFailureInfo());
        System.exit(1);
      }
      try (var out = new DataOutputStream(Files.newOutputStream(Path.of(args[0], "counters")))) {
        job.getCounters().write(out);
      }
    }
  }
}
