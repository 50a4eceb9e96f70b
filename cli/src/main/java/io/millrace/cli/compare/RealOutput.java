package io.millrace.cli.compare;

import io.millrace.cli.compare.records.OutputFiles;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/**
 * The job's real output directory. Tasks that have its name from somewhere other than their
 * settings would write to it under stock Hadoop too, so it is watched while that runs.
 */
final class RealOutput {
  private final Path path;
  private final Configuration conf;
  private final Map<String, FileStatus> before;
  private boolean reserved;

  /** Makes the directory if there is none, so that whatever appears in it is this job's. */
  RealOutput(Configuration conf) throws IOException {
    Path named = new Path(conf.get(FileOutputFormat.OUTDIR));
    FileSystem files = named.getFileSystem(conf);
    this.conf = conf;
    path = files.makeQualified(named);
    before = OutputFiles.under(path, conf);
    reserved = !files.exists(path) && files.mkdirs(path);
  }

  Path path() {
    return path;
  }

  /** The files that are new or have changed. */
  Map<String, FileStatus> written() throws IOException {
    Map<String, FileStatus> files = OutputFiles.under(path, conf);
    files.entrySet().removeIf(file -> isUnchanged(before.get(file.getKey()), file.getValue()));
    return files;
  }

  /** Removes the directory if it was made here. */
  synchronized void release() throws IOException {
    if (reserved) {
      path.getFileSystem(conf).delete(path, true);
      reserved = false;
    }
  }

  private static boolean isUnchanged(@Nullable FileStatus then, FileStatus now) {
    return then != null
        && then.getLen() == now.getLen()
        && then.getModificationTime() == now.getModificationTime();
  }
}
