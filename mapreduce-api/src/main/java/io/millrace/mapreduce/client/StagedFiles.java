package io.millrace.mapreduce.client;

import io.millrace.core.graph.Payload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The directory in which Hadoop's client staged a job, and what is left of it afterwards. */
final class StagedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFiles.class);

  private final Path directory;
  private final String job;
  private final Path scratch;
  private final boolean preserved;
  private @Nullable Payload configuration;
  private boolean cleaned;

  StagedFiles(Path directory, Path scratch, JobConf conf, Payload configuration) {
    this.directory = directory;
    this.scratch = scratch;
    this.configuration = configuration;
    job = directory.getFileName().toString();
    // As on YARN, the first holds even if nothing fails, and the pattern is for the job's id.
    String pattern = conf.getKeepTaskFilesPattern();
    preserved =
        conf.getKeepFailedTaskFiles()
            || (pattern != null && Pattern.compile(pattern).matcher(job).find());
  }

  /** A copy of job.xml, written only when asked for, from which a job found by its id is made. */
  synchronized Path configurationFile() {
    Path file = configurationCopy();
    try {
      if (configuration != null && !Files.exists(file)) {
        Files.copy(configuration.open(), file);
      }
    } catch (IOException e) {
      LOG.warn("Cannot write {}: {}", file, e.toString());
    }
    return file;
  }

  synchronized void forgetConfiguration() {
    configuration = null;
    configurationCopy().toFile().delete();
  }

  /** Deletes the directory, or moves it to where it outlives the process if it is preserved. */
  synchronized void cleanUp() {
    if (cleaned) {
      return;
    }
    cleaned = true;
    if (preserved) {
      Path kept = scratch.resolveSibling("millrace-" + job);
      try {
        Files.move(directory, kept);
        LOG.info("The staged files of {} are kept in {}", job, kept);
      } catch (IOException e) {
        LOG.warn("Cannot keep the staged files of {}: {}", job, e.toString());
      }
    }
    FileUtil.fullyDelete(directory.toFile());
    // Succeeds unless the same client has staged another job meanwhile.
    directory.toFile().getParentFile().delete();
  }

  private Path configurationCopy() {
    return scratch.resolve(job + ".xml");
  }
}
