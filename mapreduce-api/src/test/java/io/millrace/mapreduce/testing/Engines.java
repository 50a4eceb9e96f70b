package io.millrace.mapreduce.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.local.OwnerLock;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.rules.TemporaryFolder;

/**
 * A rule that runs jobs on stock Hadoop's local runner and on Millrace, in this JVM, with all their
 * files in a temporary folder. Settings are written as {@code key=value}.
 */
public final class Engines extends TemporaryFolder {
  /** Parsed once, since copying a configuration is far cheaper. */
  private static final Configuration DEFAULTS = parsedDefaults();

  private int outputs;

  /** Runs a job on both engines, and requires equal part files and record counters. */
  public JobResult assertAgree(JobSetup setup, String... millraceSettings) throws Exception {
    JobResult expected = run(stock(), setup);
    JobResult actual = run(millrace(millraceSettings), setup);
    actual.assertSameAs(expected);
    return actual;
  }

  public Configuration stock(String... settings) {
    Configuration conf = configuration("local", "stock-scratch", settings);
    conf.set("mapreduce.jobtracker.staging.root.dir", path("stock-staging").toString());
    // A cached instance may be Millrace's own local file system.
    conf.setBoolean("fs.file.impl.disable.cache", true);
    return conf;
  }

  public Configuration millrace(String... settings) {
    Configuration conf = configuration("millrace", "scratch", settings);
    conf.setIfUnset("millrace.home", file("home").toString());
    return conf;
  }

  /** Runs a job that must succeed. */
  public JobResult run(Configuration conf, JobSetup setup) throws Exception {
    Job job = job(conf, setup);
    assertThat(job.waitForCompletion(false))
        .as(
            "success on %s (%s)",
            conf.get(MRConfig.FRAMEWORK_NAME), job.getStatus().getFailureInfo())
        .isTrue();
    return JobResult.of(job);
  }

  /** A job that is ready to submit. It has a new output directory, unless the setup names one. */
  public Job job(Configuration conf, JobSetup setup) throws Exception {
    Job job = Job.getInstance(conf);
    FileOutputFormat.setOutputPath(job, path("output-" + outputs++));
    setup.configure(job);
    return job;
  }

  public java.nio.file.Path file(String name) {
    return getRoot().toPath().resolve(name);
  }

  public Path path(String name) {
    return new Path("file", null, file(name).toString());
  }

  public Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  /** Writes a file, and the directories above it. */
  public Path write(String name, byte[] bytes) throws IOException {
    Files.createDirectories(file(name).getParent());
    Files.write(file(name), bytes);
    return path(name);
  }

  /** All that lies in Millrace's scratch directory, which with its lock stays until the exit. */
  public List<java.nio.file.Path> scratchFiles() throws IOException {
    java.nio.file.Path parent = Files.createDirectories(file("scratch"));
    try (Stream<java.nio.file.Path> files = Files.walk(parent)) {
      return files
          .filter(file -> parent.relativize(file).getNameCount() > 1)
          .filter(file -> !file.endsWith(OwnerLock.FILE))
          .toList();
    }
  }

  private Configuration configuration(String framework, String scratch, String... settings) {
    Configuration conf = new Configuration(DEFAULTS);
    conf.set(MRConfig.FRAMEWORK_NAME, framework);
    conf.set(MRConfig.LOCAL_DIR, file(scratch).toString());
    conf.set("hadoop.tmp.dir", file("hadoop").toString());
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 5);
    conf.setInt(Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, 5);
    conf.setInt(MRJobConfig.IO_SORT_MB, 4);
    // The local runner forces this, and the old API's splits depend on it.
    conf.setInt(MRJobConfig.NUM_MAPS, 1);
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      conf.set(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return conf;
  }

  private static Configuration parsedDefaults() {
    Configuration defaults = new JobConf();
    var unused = defaults.size();
    return defaults;
  }
}
