package io.millrace.cluster.scratch;

import io.millrace.core.graph.JobSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/** Names, in a scratch directory, a live job's materialized pages on another file system. */
public final class ExchangeNote {
  static final String SUFFIX = ".exchange-note";

  private final JobSpec job;
  private volatile @Nullable File file;

  public ExchangeNote(JobSpec job) {
    this.job = job;
  }

  /** Pages on the local file system lie in the scratch directory, and need no note. */
  public void writeIn(Path scratch) throws IOException {
    String exchange = job.environment().exchangeDirectory();
    if (!exchange.startsWith("file:")) {
      file = Files.writeString(scratch.resolve(job.id() + SUFFIX), exchange).toFile();
    }
  }

  public void delete() {
    File written = file;
    if (written != null) {
      written.delete();
    }
  }

  /** False if the pages are not on the default file system, which alone is known to be usable. */
  static boolean deleteTarget(Path note, Configuration conf) throws IOException {
    String text = Files.readString(note);
    if (text.isEmpty()) {
      return true;
    }
    var target = new org.apache.hadoop.fs.Path(text);
    String job = note.getFileName().toString().replace(SUFFIX, "");
    // A note that was cut short would name a directory further up.
    if (!job.startsWith(target.getName()) || !target.getName().matches("job_\\d+_\\d{4,}")) {
      return true;
    }
    if (!target.toUri().resolve("/").equals(FileSystem.getDefaultUri(conf).resolve("/"))) {
      return false;
    }
    try (FileSystem files = FileSystem.newInstance(conf)) {
      files.delete(target, true);
    }
    return true;
  }
}
