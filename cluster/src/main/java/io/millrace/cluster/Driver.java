package io.millrace.cluster;

import java.io.File;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.RunJar;
import org.apache.hadoop.util.StringUtils;

/** The program that submits jobs: how it was started, and where its own classes are. */
public final class Driver {
  private Driver() {}

  public static boolean isStartedByLauncher() {
    return Boolean.getBoolean("io.millrace.launcher");
  }

  /** Whether {@code millrace jar} or {@code hadoop jar} started it, rather than an IDE or test. */
  public static boolean isStartedByJarCommand() {
    return isStartedByLauncher()
        || System.getProperty("sun.java.command", "").startsWith(RunJar.class.getName());
  }

  /** The job jar with its libraries, any {@code -libjars}, and then {@code HADOOP_CLASSPATH}. */
  public static List<String> classPath(Configuration conf) {
    List<String> loaded = new ArrayList<>();
    ClassLoader engine = Driver.class.getClassLoader();
    for (ClassLoader loader = conf.getClassLoader();
        loader != null && loader != engine;
        loader = loader.getParent()) {
      if (loader instanceof URLClassLoader urls) {
        loaded.addAll(0, localPaths(urls.getURLs()));
      }
    }
    Set<String> entries = new LinkedHashSet<>(loaded);
    String variable = System.getenv().getOrDefault(RunJar.HADOOP_CLASSPATH, "");
    for (String entry : StringUtils.split(variable, File.pathSeparatorChar)) {
      if (entry.endsWith("*")) {
        for (var jar : FileUtil.getJarsInDirectory(entry)) {
          entries.add(absolute(jar.toUri().getPath()));
        }
      } else if (!entry.isEmpty()) {
        entries.add(absolute(entry));
      }
    }
    return List.copyOf(entries);
  }

  /** The entries from which this JVM loads Millrace and Hadoop, and perhaps the driver too. */
  public static List<String> jvmClassPath() {
    List<String> entries = new ArrayList<>();
    if (Driver.class.getClassLoader() instanceof URLClassLoader loader) {
      entries.addAll(localPaths(loader.getURLs()));
    }
    for (String entry :
        StringUtils.split(System.getProperty("java.class.path", ""), File.pathSeparatorChar)) {
      entries.add(absolute(entry));
    }
    return entries;
  }

  public static String absolute(String path) {
    return Path.of(path).toAbsolutePath().normalize().toString();
  }

  private static List<String> localPaths(URL[] urls) {
    List<String> paths = new ArrayList<>();
    for (URL url : urls) {
      if (url.getProtocol().equals("file")) {
        try {
          paths.add(absolute(Path.of(url.toURI()).toString()));
        } catch (URISyntaxException | IllegalArgumentException e) {
          // File.toURL leaves spaces as they are.
          paths.add(absolute(url.getPath()));
        }
      }
    }
    return paths;
  }
}
