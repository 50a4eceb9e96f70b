package io.millrace.benchmarks.chaos;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds what is on a file system and should not be, once no job runs. */
final class Leftovers {
  /** Inputs, outputs, and the empty directories in which jobs make their own. */
  static final Pattern ON_HDFS =
      Pattern.compile(
          "in(/part-\\d+)?|jobs(/\\d+(/(out|between)(/(part-[-\\w.]+|_SUCCESS))?)?)?"
              + "|staging(/[^/]+(/\\.(millrace|staging))?)?");

  /** A live process's directory: its lock, workflows' empty input, and a worker's cache of jars. */
  private static final Pattern IN_SCRATCH =
      Pattern.compile("millrace-[^/]+(/(owner\\.lock|empty|cache(/.*)?))?");

  private static final int LOOKS = 40;
  private static final long MILLIS_BETWEEN_LOOKS = 250;

  private Leftovers() {}

  /** What stays for good: a worker that has just woken may still be cleaning up. */
  static List<String> await(FileSystem hdfs, java.nio.file.Path scratch, int liveProcesses)
      throws IOException, InterruptedException {
    FileSystem local = FileSystem.getLocal(hdfs.getConf()).getRaw();
    Path root = new Path(scratch.toUri());
    for (int look = 1; ; look++) {
      List<String> found = under(hdfs, new Path("/"), ON_HDFS);
      found.addAll(under(local, root, IN_SCRATCH));
      int directories = local.listStatus(root).length;
      if (directories > liveProcesses) {
        found.add(directories + " directories of " + liveProcesses + " processes in " + root);
      }
      if (found.isEmpty() || look == LOOKS) {
        return found;
      }
      Thread.sleep(MILLIS_BETWEEN_LOOKS);
    }
  }

  /** The topmost paths under the root whose relative names are not allowed. */
  static List<String> under(FileSystem files, Path root, Pattern allowed) throws IOException {
    List<String> found = new ArrayList<>();
    search(files, root, "", allowed, found);
    return found;
  }

  private static void search(
      FileSystem files, Path directory, String prefix, Pattern allowed, List<String> found)
      throws IOException {
    for (FileStatus entry : files.listStatus(directory)) {
      String name = prefix + entry.getPath().getName();
      if (!allowed.matcher(name).matches()) {
        found.add(entry.getPath().toString());
      } else if (entry.isDirectory()) {
        try {
          search(files, entry.getPath(), name + "/", allowed, found);
        } catch (FileNotFoundException removedMeanwhile) {
          // It is no leftover, then.
        }
      }
    }
  }
}
