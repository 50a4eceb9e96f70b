package io.millrace.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Holds a job that has ended to the promise. */
final class Judge {
  private static final String UNKNOWN_OUTCOME = "The outcome of the job's commit is unknown";
  private static final String IRREVOCABLE = "has committed its output, which cannot be undone";

  private Judge() {}

  /** The failure is null if the driver was told that the job had succeeded. */
  static Verdict verdict(
      FileSystem files, Path output, List<String> expected, @Nullable String failure)
      throws IOException {
    boolean marked = files.exists(new Path(output, "_SUCCESS"));
    boolean unknown = failure != null && failure.contains(UNKNOWN_OUTCOME);
    if (marked) {
      Multiset<String> written = lines(files, output);
      Multiset<String> wanted = HashMultiset.create(expected);
      if (!written.equals(wanted)) {
        return new Verdict(
            Verdict.Kind.WRONG,
            "%d lines are missing, and %d are too many"
                .formatted(
                    Multisets.difference(wanted, written).size(),
                    Multisets.difference(written, wanted).size()));
      }
    }
    if (failure == null) {
      return marked
          ? new Verdict(Verdict.Kind.RIGHT, "")
          : new Verdict(Verdict.Kind.WRONG, "It succeeded without _SUCCESS");
    } else if (marked && !unknown) {
      return new Verdict(Verdict.Kind.WRONG, "It wrote _SUCCESS, and failed: " + failure);
    }
    boolean excused = unknown || failure.contains(IRREVOCABLE);
    return new Verdict(excused ? Verdict.Kind.EXCUSED : Verdict.Kind.FAILED, failure);
  }

  private static Multiset<String> lines(FileSystem files, Path output) throws IOException {
    Multiset<String> lines = HashMultiset.create();
    for (FileStatus part : files.globStatus(new Path(output, "part-*"))) {
      try (InputStream in = files.open(part.getPath())) {
        lines.addAll(IOUtils.readLines(in, UTF_8));
      }
    }
    return lines;
  }
}
