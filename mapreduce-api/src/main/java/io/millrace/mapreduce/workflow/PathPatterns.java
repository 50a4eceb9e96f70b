package io.millrace.mapreduce.workflow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobExpander;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;

/** Compares paths and patterns with directories that do not exist yet. */
final class PathPatterns {
  private static final Set<String> ALL_PARTS = Set.of("*", "part*", "part-*");
  private static final CharMatcher BETWEEN_WORDS =
      CharMatcher.whitespace().or(CharMatcher.anyOf(",;#=()[]\"'|"));

  private PathPatterns() {}

  /** The one spelling of a path, so that equal directories have equal paths. */
  static Path qualify(Path path, JobConf conf) throws IOException {
    Path absolute = path.isAbsolute() ? path : new Path(conf.getWorkingDirectory(), path);
    FileSystem files = absolute.getFileSystem(conf);
    URI home = files.getUri();
    // A file system accepts its address with and without the default port.
    URI usual = FileSystem.get(conf).getUri();
    boolean isDefault =
        home.getScheme().equals(usual.getScheme())
            && home.getHost() != null
            && home.getHost().equalsIgnoreCase(usual.getHost())
            && (home.getPort() < 0 || usual.getPort() < 0);
    URI root = isDefault ? usual : home;
    return new Path(root.getScheme(), root.getAuthority(), absolute.toUri().getPath());
  }

  /** Whether the pattern stands for all the part files of the directory and for nothing else. */
  static boolean isAllOf(Path pattern, Path directory) {
    return pattern.equals(directory)
        || (ALL_PARTS.contains(pattern.getName()) && directory.equals(pattern.getParent()));
  }

  /** Whether the pattern can match the directory or something inside it. */
  static boolean reachesInto(Path pattern, Path directory) throws IOException {
    return matchesStart(pattern, directory, true);
  }

  /** Whether the pattern can match a directory that this one lies in. */
  static boolean surrounds(Path pattern, Path directory) throws IOException {
    return matchesStart(pattern, directory, false);
  }

  /** Whether a word of the text is the path of the directory or of something inside it. */
  static boolean mentions(String text, Path directory) {
    if (!text.contains(directory.getName())) {
      return false;
    }
    String whole = directory.toUri().getPath() + "/";
    for (String word : Splitter.on(BETWEEN_WORDS).omitEmptyStrings().split(text)) {
      String path = word + "/";
      if (path.contains(whole)) {
        return true;
      }
      // A relative path, or the tail of one that code puts together.
      String name = "/" + directory.getName() + "/";
      int at = ("/" + path).indexOf(name);
      String head = at < 0 ? null : ("/" + path).substring(0, at + name.length());
      if (head != null && whole.endsWith(head.replace("/./", "/").replace("//", "/"))) {
        return true;
      }
    }
    return text.contains(whole) || text.endsWith(directory.toUri().getPath());
  }

  private static boolean matchesStart(Path pattern, Path directory, boolean atLeastAsDeep)
      throws IOException {
    URI wanted = pattern.toUri();
    URI actual = directory.toUri();
    if (!wanted.getScheme().equals(actual.getScheme())
        || !Objects.equals(wanted.getAuthority(), actual.getAuthority())) {
      return false;
    }
    List<String> names = names(actual.getPath());
    for (String alternative : GlobExpander.expand(wanted.getPath())) {
      List<String> globs = names(alternative);
      boolean matches = (globs.size() >= names.size()) == atLeastAsDeep;
      for (int i = 0; matches && i < Math.min(globs.size(), names.size()); i++) {
        matches =
            globs.get(i).equals(names.get(i))
                || new GlobFilter(globs.get(i)).accept(new Path(null, null, "/" + names.get(i)));
      }
      if (matches) {
        return true;
      }
    }
    return false;
  }

  private static List<String> names(String path) {
    return Splitter.on('/').omitEmptyStrings().splitToList(path);
  }
}
