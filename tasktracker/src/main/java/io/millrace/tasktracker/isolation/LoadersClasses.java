package io.millrace.tasktracker.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLConnection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that a loader has, other than the JDK, logging, Hadoop and Millrace. */
final class LoadersClasses implements JobClasses {
  private final ClassLoader loader;
  private final Map<String, Optional<ClassFile>> known = new HashMap<>();

  LoadersClasses(ClassLoader loader) {
    this.loader = loader;
  }

  @Override
  public @Nullable ClassFile find(String name) {
    boolean shared = name.startsWith("java/") || name.startsWith("[");
    return shared ? null : known.computeIfAbsent(name + ".class", this::read).orElse(null);
  }

  private Optional<ClassFile> read(String file) {
    URL location = loader.getResource(file);
    // Millrace's examples are in its packages, but come in a job jar.
    if (location == null
        || (SharedClassPath.isFramework(file, location)
            && SharedClassPath.LOADER.getResource(file) != null)) {
      return Optional.empty();
    }
    try {
      URLConnection connection = location.openConnection();
      connection.setUseCaches(false);
      try (InputStream in = connection.getInputStream()) {
        return Optional.of(ClassFile.parse(in.readAllBytes(), location.toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
