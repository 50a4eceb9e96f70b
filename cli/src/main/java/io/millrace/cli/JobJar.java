package io.millrace.cli;

import io.millrace.cluster.scratch.ScratchDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.apache.hadoop.util.ShutdownHookManager;
import org.jspecify.annotations.Nullable;

/** The jar that a driver runs from. Parts of it are unpacked on demand, and deleted at exit. */
final class JobJar {
  private static final String CLASSES = "classes/";
  private static final String LIB = "lib/";

  /** Hooks of higher priority run earlier, and may still load classes from the unpacked files. */
  private static final int CLEANUP_PRIORITY = Integer.MIN_VALUE / 2;

  private final Path path;
  private final JarFile jar;
  private final @Nullable Manifest manifest;
  private final ScratchDirectory scratch = new ScratchDirectory(ScratchDirectory.temporary());
  private @Nullable Path directory;

  private JobJar(Path path) throws IOException {
    this.path = path;
    this.jar = new JarFile(path.toFile());
    this.manifest = jar.getManifest();
  }

  /** The jar stays open for as long as the process lives. */
  static JobJar open(Path path) throws CommandException {
    Path absolute = path.toAbsolutePath();
    if (!Files.isRegularFile(absolute)) {
      throw new CommandException(
          CommandException.CANNOT_START, "JAR does not exist or is not a normal file: " + absolute);
    }
    try {
      return new JobJar(absolute);
    } catch (IOException e) {
      throw new CommandException(
          CommandException.FAILED, "cannot read " + absolute + " as a jar: " + e.getMessage());
    }
  }

  @Nullable String mainClass() {
    return manifest == null
        ? null
        : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
  }

  /** The jar itself, then its {@code classes/} and the jars in its {@code lib/}, unpacked. */
  List<Path> classPath() throws IOException {
    List<Path> classPath = new ArrayList<>(List.of(path));
    List<Path> libraries = new ArrayList<>();
    boolean hasClasses = false;
    for (JarEntry entry : Collections.list(jar.entries())) {
      String name = entry.getName();
      if (name.startsWith(CLASSES)) {
        unpack(entry);
        hasClasses = true;
      } else if (name.startsWith(LIB) && !entry.isDirectory()) {
        Path library = unpack(entry);
        if (name.indexOf('/', LIB.length()) < 0) {
          libraries.add(library);
        }
      }
    }
    if (hasClasses) {
      classPath.add(directory().resolve(CLASSES));
    }
    classPath.addAll(libraries);
    return classPath;
  }

  /** The named file or directory of the jar as a real one, or null if the jar has none. */
  @Nullable Path unpackResource(String name) throws IOException {
    JarEntry entry = jar.getJarEntry(name);
    if (entry == null) {
      return null;
    }
    if (entry.isDirectory()) {
      unpackAll(other -> other.startsWith(entry.getName()));
    }
    return unpack(entry);
  }

  /** Unpacks the entries whose names pass a test, and returns the directory that they are in. */
  Path unpackAll(Predicate<String> wanted) throws IOException {
    for (JarEntry entry : Collections.list(jar.entries())) {
      if (wanted.test(entry.getName())) {
        unpack(entry);
      }
    }
    return directory();
  }

  private synchronized Path unpack(JarEntry entry) throws IOException {
    Path file = directory().resolve(entry.getName()).normalize();
    if (!file.startsWith(directory())) {
      throw new IOException("its entry " + entry.getName() + " points outside the jar");
    }
    if (entry.isDirectory()) {
      Files.createDirectories(file);
    } else if (!Files.exists(file)) {
      Files.createDirectories(file.getParent());
      try (InputStream in = jar.getInputStream(entry)) {
        Files.copy(in, file);
      } catch (IOException e) {
        Files.deleteIfExists(file);
        throw e;
      }
    }
    return file;
  }

  private synchronized Path directory() throws IOException {
    if (directory == null) {

      ShutdownHookManager.get().addShutdownHook(this::deleteUnpacked, CLEANUP_PRIORITY);
      directory = Files.createDirectories(scratch.get().resolve("unjar"));
    }
    return directory;
  }

  private synchronized void deleteUnpacked() {
    scratch.delete();
    directory = null;
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
