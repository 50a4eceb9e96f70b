package io.millrace.tasktracker.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A jar or a directory, which may not exist. A jar is opened when needed. Not thread-safe. */
final class ClassPathEntry {
  private static final String ABSENT = "";

  /** The JDK's own handler would keep every jar that a resource was read from open for good. */
  private static final URLStreamHandler UNCACHED =
      new URLStreamHandler() {
        @Override
        protected URLConnection openConnection(URL url) throws IOException {
          URLConnection connection = new URL(url.toExternalForm()).openConnection();
          connection.setUseCaches(false);
          return connection;
        }
      };

  final Path path;
  final URL url;
  final @Nullable Manifest manifest;

  private final boolean directory;
  private final boolean readableJar;
  private final Map<Path, List<Object>> stamps = new HashMap<>();
  private final Map<String, String> namesInJar = new HashMap<>();
  private @Nullable JarFile jar;

  ClassPathEntry(Path path) {
    this.path = path;
    directory = Files.isDirectory(path);
    stamps.put(path, stamp(path));
    url = toUrl(path);
    Manifest found = null;
    if (Files.isRegularFile(path)) {
      try {
        found = jar().getManifest();
      } catch (IOException e) {
        close();
        LoggerFactory.getLogger(ClassPathEntry.class)
            .warn(
                "Skipping {} on the class path, as it is not a readable jar: {}",
                path,
                e.toString());
      }
    }
    manifest = found;
    readableJar = jar != null;
  }

  /** Whether this entry, and each class file that was looked for in it, is as it was. */
  boolean isUnchanged() {
    for (Map.Entry<Path, List<Object>> file : stamps.entrySet()) {
      if (!stamp(file.getKey()).equals(file.getValue())) {
        return false;
      }
    }
    return true;
  }

  byte @Nullable [] read(String name) {
    try {
      if (directory) {
        Path file = fileOf(name);
        if (file == null) {
          return null;
        }
        stamps.put(file, stamp(file));
        return Files.isRegularFile(file) ? Files.readAllBytes(file) : null;
      }
      JarEntry entry = readableJar ? jar().getJarEntry(name) : null;
      if (entry == null) {
        return null;
      }
      try (InputStream in = jar().getInputStream(entry)) {
        return in.readAllBytes();
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + name + " from " + path, e);
    }
  }

  @Nullable URL find(String name) {
    if (directory) {
      Path file = fileOf(name);
      return file != null && Files.exists(file) ? toUrl(file) : null;
    }
    try {
      String actual = readableJar ? nameInJar(name) : ABSENT;
      if (actual.isEmpty()) {
        return null;
      }
      String encoded = new URI(null, null, "/" + actual, null).toASCIIString();
      return new URL("jar", "", -1, url + "!" + encoded, UNCACHED);
    } catch (IOException | URISyntaxException e) {
      return null; // As ClassLoader.getResource answers for a jar that has gone.
    }
  }

  /** In a multi-release jar this may lie under {@code META-INF/versions}. */
  private String nameInJar(String name) throws IOException {
    String actual = namesInJar.get(name);
    if (actual == null) {
      JarEntry entry = jar().getJarEntry(name);
      actual = entry == null ? ABSENT : entry.getRealName();
      namesInJar.put(name, actual);
    }
    return actual;
  }

  /** Gives the descriptor back. The entry stays usable. */
  void close() {
    JarFile open = jar;
    jar = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot close " + path, e);
      }
    }
  }

  private JarFile jar() throws IOException {
    if (jar == null) {
      jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, JarFile.runtimeVersion());
    }
    return jar;
  }

  private @Nullable Path fileOf(String name) {
    try {
      Path file = path.resolve(name).normalize();
      return file.startsWith(path) ? file : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  private static URL toUrl(Path file) {
    try {
      return file.toFile().toURI().toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException("No URL for " + file, e);
    }
  }

  /** A directory's own time is left out: it changes with files that nobody loads. */
  private static List<Object> stamp(Path file) {
    if (!file.toFile().exists()) {
      return List.of();
    }
    try {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      return now.isDirectory()
          ? List.of("directory")
          : Arrays.asList(now.size(), now.lastModifiedTime(), now.fileKey());
    } catch (IOException e) {
      return List.of();
    }
  }
}
