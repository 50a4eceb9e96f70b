package io.millrace.cluster.content;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.util.RunJar;
import org.slf4j.LoggerFactory;

/** A directory as a zip file whose bytes depend only on the names and contents of its files. */
final class DirectoryArchive {
  /** A class path often has the working directory on it, with a job's whole input. */
  static final long MAX_RESOURCE_BYTES = 32 << 20;

  private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private DirectoryArchive() {}

  /** Packs all of a directory. */
  static void pack(Path directory, Path zip) throws IOException {
    write(directory, list(directory, path -> true).keySet(), zip);
  }

  /**
   * Packs the classes of a directory, and as many of its other files as the limit allows, smallest
   * first. Leaves out hidden directories and {@code secrets}.
   */
  static void packClassPath(Path directory, Path secrets, Path zip) throws IOException {
    Predicate<Path> wanted =
        path ->
            path.equals(directory)
                || !(path.getFileName().toString().startsWith(".") && Files.isDirectory(path));
    Map<Path, Long> sizes = list(directory, wanted.and(path -> !isSame(path, secrets)));
    List<Map.Entry<Path, Long>> smallestFirst = new ArrayList<>(sizes.entrySet());
    smallestFirst.sort(Map.Entry.comparingByValue());
    long bytes = 0;
    List<Path> omitted = new ArrayList<>();
    for (Map.Entry<Path, Long> file : smallestFirst) {
      if (!file.getKey().toString().endsWith(".class")) {
        bytes += file.getValue();
        if (bytes > MAX_RESOURCE_BYTES) {
          omitted.add(file.getKey());
        }
      }
    }
    if (!omitted.isEmpty()) {
      LoggerFactory.getLogger(DirectoryArchive.class)
          .warn(
              "Tasks will not find the {} largest files under {} on their class path, such as {}."
                  + " Put those that they need in a jar",
              omitted.size(),
              directory,
              omitted.get(0));
    }
    omitted.forEach(sizes::remove);
    write(directory, sizes.keySet(), zip);
  }

  static void unpack(Path zip, Path directory) throws IOException {
    RunJar.unJar(zip.toFile(), Files.createDirectories(directory).toFile(), RunJar.MATCH_ANY);
    // Shipped scripts are executable on YARN, whatever the original's mode.
    FileUtils.listFiles(directory.toFile(), null, true).forEach(file -> file.setExecutable(true));
  }

  private static boolean isSame(Path path, Path other) {
    try {
      return Files.isSameFile(path, other);
    } catch (IOException missing) {
      return false;
    }
  }

  /** The files and directories within, in order, with their sizes. */
  private static Map<Path, Long> list(Path directory, Predicate<Path> wanted) throws IOException {
    Map<Path, Long> sizes = new TreeMap<>();
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
            if (!wanted.test(path)) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            sizes.put(path, 0L);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && Files.isReadable(path) && wanted.test(path)) {
              sizes.put(path, attributes.size());
            }
            return FileVisitResult.CONTINUE;
          }

          /** What the driver cannot read, or reaches through a loop of links, no task needs. */
          @Override
          public FileVisitResult visitFileFailed(Path path, IOException cause) {
            return FileVisitResult.CONTINUE;
          }
        };
    Files.walkFileTree(directory, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    sizes.remove(directory);
    return sizes;
  }

  private static void write(Path directory, Set<Path> paths, Path zip) throws IOException {
    try (var out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(zip)))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Path path : paths) {
        boolean folder = Files.isDirectory(path);
        ZipEntry entry = new ZipEntry(directory.relativize(path) + (folder ? "/" : ""));
        entry.setTimeLocal(NO_TIME);
        try (InputStream in = folder ? InputStream.nullInputStream() : Files.newInputStream(path)) {
          out.putNextEntry(entry);
          in.transferTo(out);
        } catch (NoSuchFileException e) {
          // It has gone since it was listed, as the temporary files of another job do.
        }
      }
    }
  }
}
