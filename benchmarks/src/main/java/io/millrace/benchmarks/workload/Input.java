package io.millrace.benchmarks.workload;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;

/** Files that a seed determines. */
public abstract class Input {
  private final String name;
  private final int files;

  /** The name must hold whatever, besides the seed, decides the content. */
  Input(String name, int files) {
    this.name = name;
    this.files = files;
  }

  /** Writes one file each time it is called. */
  interface Generator {
    void writeFile(OutputStream out) throws IOException;
  }

  abstract Generator generator(SplittableRandom random);

  String directoryName(long seed) {
    return name + "-seed" + seed;
  }

  String fileName(int index) {
    return "part-" + index;
  }

  final String name() {
    return name;
  }

  final int files() {
    return files;
  }

  /**
   * A directory in the cache that holds this input, generated if need be, and in the page cache.
   */
  public final Path prepare(Path cache, long seed) throws IOException {
    Path directory = cache.resolve(directoryName(seed));
    if (!Files.isDirectory(directory)) {
      Path partial = cache.resolve("partial");
      FileUtils.deleteDirectory(partial.toFile());
      generate(Files.createDirectories(partial), seed);
      Files.move(partial, directory);
    }
    for (int i = 0; i < files; i++) {
      Files.copy(file(directory, i), OutputStream.nullOutputStream());
    }
    return directory;
  }

  private void generate(Path directory, long seed) throws IOException {
    Generator generator = generator(new SplittableRandom(seed));
    for (int i = 0; i < files; i++) {
      try (FileOutputStream file = new FileOutputStream(file(directory, i).toFile())) {
        OutputStream out = new BufferedOutputStream(file, 1 << 20);
        generator.writeFile(out);
        out.flush();
        // Otherwise the kernel writes it out while the first engine is being timed.
        file.getFD().sync();
      }
    }
  }

  private Path file(Path directory, int index) {
    return directory.resolve(fileName(index));
  }
}
