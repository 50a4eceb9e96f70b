package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Makes Hadoop paths from names that may hold any character, a colon included. */
final class Locations {
  private static final int MAX_LINKS = 40;

  private Locations() {}

  /** The qualified path of what a user wrote. It has a scheme only if a slash follows the colon. */
  static Path resolve(String text, Configuration conf) throws IOException {
    int colon = text.indexOf(':');
    boolean hasScheme = colon > 0 && text.indexOf('/') == colon + 1;
    try {
      Path path = hasScheme ? new Path(text) : new Path(null, null, text);
      return fileSystem(path, conf).makeQualified(path);
    } catch (IllegalArgumentException e) {
      throw new DataflowException("\"" + text + "\" is not a usable path: " + e.getMessage(), e);
    }
  }

  static FileSystem fileSystem(Path path, Configuration conf) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    if (fs.getClass() != LocalFileSystem.class || File.separatorChar != '/') {
      return fs;
    }
    // The program had Hadoop cache its own, which forks and trips over colons.
    FileSystem fast = new FastLocalFileSystem();
    fast.setConf(conf);
    fast.initialize(fs.getUri(), conf);
    fast.setWorkingDirectory(fs.getWorkingDirectory());
    return fast;
  }

  /** A qualified path without local links, even if what it leads to does not exist. */
  static Path real(Path path) throws IOException {
    if (!isLocal(path)) {
      return path;
    }
    try {
      return new Path("file", null, real(localFile(path).toPath(), MAX_LINKS).toString());
    } catch (InvalidPathException e) {
      throw new DataflowException(
          show(path) + " is not a file name in this locale. Set LC_ALL=C.UTF-8", e);
    }
  }

  private static java.nio.file.Path real(java.nio.file.Path path, int links) throws IOException {
    java.nio.file.Path parent = path.getParent();
    if (parent == null || links == 0 || Files.exists(path)) {
      return path.toRealPath();
    }
    return Files.isSymbolicLink(path)
        ? real(parent.resolve(Files.readSymbolicLink(path)), links - 1)
        : real(parent, links).resolve(path.getFileName());
  }

  /** The path of one or more names, separated by slashes, below a folder. */
  static Path child(Path folder, String names) {
    return new Path(folder, "./" + names);
  }

  /** Null if there is nothing at this path. */
  static @Nullable FileStatus status(FileSystem fs, Path path) throws IOException {
    try {
      return fs.getFileStatus(path);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  static boolean isLocal(Path path) {
    return "file".equals(path.toUri().getScheme());
  }

  static File localFile(Path path) {
    return new File(path.toUri().getPath());
  }

  /** The path as messages show it. */
  static String show(Path path) {
    return isLocal(path) ? path.toUri().getPath() : path.toString();
  }

  /** Whether a name is left out of listings. As in Spark, a partition's key may start with _. */
  static boolean isHidden(String name, boolean isFolder) {
    return name.startsWith(".") || (name.startsWith("_") && !(isFolder && name.contains("=")));
  }
}
