package io.millrace.cluster.process;

import io.millrace.cluster.Driver;
import io.millrace.core.settings.EngineLibrary;
import java.io.File;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Orders a worker's class path. Where it can, it starts as the driver's class-data archive does.
 */
final class WorkerClassPath {
  private WorkerClassPath() {}

  /** The engine and the job in YARN's order. A dot is the working directory. */
  static List<String> flat(List<Path> job, boolean userClassesFirst) throws IOException {
    Set<String> own = new LinkedHashSet<>(List.of("."));
    job.forEach(entry -> own.add(entry.toString()));
    List<String> engine = Driver.jvmClassPath();
    while (!engine.isEmpty() && own.contains(engine.get(engine.size() - 1))) {
      engine.remove(engine.size() - 1);
    }
    Set<String> ordered = new LinkedHashSet<>();
    if (!userClassesFirst) {
      try (URLClassLoader classes = loader(job, null)) {
        for (String entry : engine) {
          if (!isShadowing(entry, classes)) {
            ordered.add(entry);
          }
        }
      }
    }
    ordered.addAll(own);
    ordered.addAll(engine);
    return List.copyOf(ordered);
  }

  static URLClassLoader loader(List<Path> entries, @Nullable ClassLoader parent)
      throws IOException {
    return new URLClassLoader(
        FileUtils.toURLs(entries.stream().map(Path::toFile).toArray(File[]::new)), parent);
  }

  private static boolean isShadowing(String engineEntry, URLClassLoader job) {
    EngineLibrary library = EngineLibrary.inJar(new File(engineEntry).getName());
    return library != null && job.findResource(library.mainClassFile()) != null;
  }
}
