package io.millrace.tasktracker.isolation;

import io.millrace.core.settings.EngineLibrary;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;
import org.jspecify.annotations.Nullable;

/** The JVM's class path as one job sees it: decides what there wins over the job's own copy. */
final class SharedClassPath {
  static final ClassLoader LOADER = Objects.requireNonNull(SharedClassPath.class.getClassLoader());

  private static final NameList LOGGING =
      new NameList("org/slf4j/ org/apache/log4j/ org/apache/commons/logging/");

  /** Other jars named {@code hadoop-*} are tools and connectors, which a job may bring itself. */
  private static final NameList HADOOP_JARS =
      new NameList(
          """
          hadoop-common hadoop-auth hadoop-annotations hadoop-hdfs hadoop-client hadoop-yarn
          hadoop-mapreduce-client hadoop-shaded hadoop-registry
          """);

  private final boolean userClassesFirst;
  private final Set<Path> userOnly = new HashSet<>();

  SharedClassPath(List<Path> jvmEntries, Collection<Path> userEntries, boolean userClassesFirst) {
    this.userClassesFirst = userClassesFirst;
    // The user's entries are at an end of the JVM's class path. One that is also further in is
    // Hadoop's, which the user has repeated.
    Set<Path> unseen = new HashSet<>(userEntries);
    int to = jvmEntries.size();
    while (to > 0 && stepOver(canonical(jvmEntries.get(to - 1)), unseen)) {
      to--;
    }
    int from = 0;
    while (from < to && stepOver(canonical(jvmEntries.get(from)), unseen)) {
      from++;
    }
    // Resolving a hundred paths takes milliseconds, and most jobs have no entry here.
    for (int inner = from; inner < to && !userOnly.isEmpty(); inner++) {
      userOnly.remove(canonical(jvmEntries.get(inner)));
    }
  }

  /** False at a jar that is not the user's, which is where Hadoop's part begins. */
  private boolean stepOver(Path entry, Set<Path> unseen) {
    if (unseen.remove(entry)) {
      userOnly.add(entry);
      return true;
    }
    return !entry.toFile().isFile() && !userOnly.contains(entry);
  }

  static List<Path> jvmEntries() {
    List<Path> entries = new ArrayList<>();
    StringTokenizer names =
        new StringTokenizer(System.getProperty("java.class.path", ""), File.pathSeparator);
    while (names.hasMoreTokens()) {
      entries.add(Path.of(names.nextToken()));
    }
    return entries;
  }

  /** The JVM reports its class path with links resolved. */
  static Path canonical(Path path) {
    try {
      return path.toFile().getCanonicalFile().toPath();
    } catch (IOException e) {
      return path.toAbsolutePath().normalize();
    }
  }

  /** Whether a class file or resource that the job has comes from the JVM's class path instead. */
  boolean wins(String name) {
    URL shared = EngineLibrary.anyHolds(name) ? null : LOADER.getResource(name);
    return shared != null && wins(name, shared);
  }

  /** Whether the copy of {@code name} at {@code shared} comes before the job's. */
  boolean wins(String name, URL shared) {
    Path entry = entryOf(name, shared);
    if (entry == null) {
      return true;
    }
    boolean isClass = name.endsWith(".class");
    if (isClass && isFramework(name, entry)) {
      return !userOnly.contains(entry)
          || !name.startsWith("org/apache/hadoop/")
          || isHadoopJar(entry);
    }
    return !userClassesFirst
        && !userOnly.contains(entry)
        && !EngineLibrary.anyHolds(name)
        && !holdsJobs(entry)
        && !(isClass && shared.getProtocol().equals("file"));
  }

  /** Whether a class is the JDK's, Hadoop's, Millrace's or for logging, and so never a job's. */
  static boolean isFramework(String name, URL location) {
    Path entry = entryOf(name, location);
    return entry == null || isFramework(name, entry);
  }

  private static boolean isFramework(String name, Path entry) {
    if (LOGGING.matches(name)) {
      return true;
    }
    boolean engine = name.startsWith("io/millrace/") && !EngineLibrary.anyHolds(name);
    return (engine || name.startsWith("org/apache/hadoop/")) && !holdsJobs(entry);
  }

  private static boolean isHadoopJar(Path entry) {
    return HADOOP_JARS.matches(String.valueOf(entry.getFileName()));
  }

  /** Examples, tools and tests hold jobs, even in Hadoop's packages and on its class path. */
  private static boolean holdsJobs(Path entry) {
    String file = String.valueOf(entry.getFileName());
    return file.equals("test-classes")
        || (file.contains("jobclient") && file.endsWith("-tests.jar"))
        || (file.startsWith("hadoop-") && file.endsWith(".jar") && !isHadoopJar(entry));
  }

  /** The jar or directory that holds {@code name} at {@code location}; null within the JDK. */
  private static @Nullable Path entryOf(String name, URL location) {
    String text = location.toString();
    int separator = text.indexOf("!/");
    if (text.startsWith("jar:file:") && separator > 0) {
      return pathOf(text.substring("jar:".length(), separator));
    }
    if (!text.startsWith("file:")) {
      return null;
    }
    Path entry = pathOf(text);
    for (int i = new StringTokenizer(name, "/").countTokens(); i > 0 && entry != null; i--) {
      entry = entry.getParent();
    }
    return entry;
  }

  private static Path pathOf(String fileUrl) {
    try {
      return Path.of(URI.create(fileUrl));
    } catch (IllegalArgumentException unescaped) {
      return Path.of(fileUrl.substring("file:".length()));
    }
  }
}
