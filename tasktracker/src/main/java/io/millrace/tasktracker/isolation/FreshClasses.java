package io.millrace.tasktracker.isolation;

import io.millrace.core.settings.Settings;
import io.millrace.core.task.TaskContext;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;

/** The job's classes loaded once more, so that a part of an attempt gets untouched statics. */
public final class FreshClasses implements AutoCloseable {
  private final SlotLoader slot = new SlotLoader();
  private final ClassLoader loader;

  /** Where {@code main} is on the JVM's own class path, its jar stands for the job's. */
  public FreshClasses(TaskContext task, Class<?> main) {
    List<Path> paths = pathsOf(task.classLoader());
    boolean userClassesFirst = task.job().environment().userClassesFirst();
    for (Class<?> type = main; type != null; type = type.getSuperclass()) {
      CodeSource source = type.getProtectionDomain().getCodeSource();
      if (source != null
          && SharedClassPath.LOADER.equals(type.getClassLoader())
          && !type.getName().startsWith("org.apache.hadoop.mapred")) {
        add(source.getLocation(), paths);
        userClassesFirst = true;
      }
    }
    for (Path entry : SharedClassPath.jvmEntries()) {
      if (entry.toFile().isDirectory()) {
        paths.add(entry);
      }
    }
    boolean fastPaths = Settings.FAST_PATHS.get(task.configuration());
    loader = slot.acquire(task.job().id(), paths, userClassesFirst, fastPaths);
    slot.onExit(status -> task.pulse().stop(new TaskExit("System.exit", status)));
  }

  private static List<Path> pathsOf(ClassLoader loader) {
    if (loader instanceof TaskClassLoader slots) {
      return new ArrayList<>(slots.paths());
    } else if (loader.equals(SharedClassPath.LOADER) || loader.getParent() == null) {
      return new ArrayList<>();
    }
    List<Path> paths = pathsOf(loader.getParent());
    if (loader instanceof URLClassLoader urls) {
      for (URL url : urls.getURLs()) {
        add(url, paths);
      }
    }
    return paths;
  }

  private static void add(URL location, List<Path> paths) {
    File file = FileUtils.toFile(location);
    if (file != null) {
      paths.add(file.toPath());
    }
  }

  public ClassLoader loader() {
    return loader;
  }

  /** See {@link SlotLoader#configure}. */
  public void configure(Configuration conf) {
    slot.configure(conf);
  }

  @Override
  public void close() {
    slot.close();
  }
}
