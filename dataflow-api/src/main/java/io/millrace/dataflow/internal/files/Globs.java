package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;

/**
 * Expands Hadoop's globs. Unlike Hadoop it takes a name literally if that exists, copes with
 * colons, and matches hidden names only with a pattern that starts as they do.
 */
final class Globs {
  private final FileSystem fs;
  private final Map<String, FileStatus> matches = new TreeMap<>();

  private Globs(FileSystem fs) {
    this.fs = fs;
  }

  static boolean isPattern(String text) {
    for (int i = 0; i < text.length(); i++) {
      if ("*?[{\\".indexOf(text.charAt(i)) >= 0) {
        return true;
      }
    }
    return false;
  }

  /** The matches of a qualified pattern, in the order of their names. */
  static List<FileStatus> expand(FileSystem fs, Path pattern) throws IOException {
    Globs globs = new Globs(fs);
    Path root = new Path(pattern, "/");
    for (String alternative : GlobExpander.expand(pattern.toUri().getPath())) {
      globs.match(root, alternative.substring(1));
    }
    return new ArrayList<>(globs.matches.values());
  }

  private void match(Path folder, String pattern) throws IOException {
    int slash = pattern.indexOf('/');
    String first = slash < 0 ? pattern : pattern.substring(0, slash);
    for (FileStatus child : children(folder, first)) {
      if (slash < 0) {
        matches.put(child.getPath().toUri().getPath(), child);
      } else if (child.isDirectory()) {
        match(child.getPath(), pattern.substring(slash + 1));
      }
    }
  }

  private List<FileStatus> children(Path folder, String pattern) throws IOException {
    FileStatus literal = Locations.status(fs, Locations.child(folder, pattern));
    if (literal != null) {
      return List.of(literal);
    }
    if (!isPattern(pattern)) {
      return List.of();
    }
    GlobFilter filter;
    try {
      filter = new GlobFilter(pattern);
    } catch (IOException e) {
      throw new DataflowException(
          Locations.show(Locations.child(folder, pattern))
              + " does not exist, and is no glob either: "
              + e.getMessage(),
          e);
    }
    boolean wantsHidden = Locations.isHidden(pattern, false);
    return FolderEntries.list(fs, folder, filter, wantsHidden);
  }
}
