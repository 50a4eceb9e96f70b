package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files that a job's tasks wrote. */
final class PartFiles {
  private PartFiles() {}

  /** Takes a line with one character for each byte, so that strings compare as the bytes do. */
  interface LineVisitor {
    void visit(String line) throws IOException;
  }

  /** Visits the lines of a committed output, in order of file name. */
  static void forEachLine(Path output, LineVisitor visitor) throws IOException {
    for (Path part : of(output)) {
      try (BufferedReader lines = Files.newBufferedReader(part, ISO_8859_1)) {
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          visitor.visit(line);
        }
      }
    }
  }

  /** In order of name. Refuses an output that was not committed, or has none. */
  static List<Path> of(Path output) throws IOException {
    if (!Files.exists(output.resolve("_SUCCESS"))) {
      throw new IOException("no _SUCCESS in " + output);
    }
    return in(output);
  }

  /** The same, committed or not. */
  static List<Path> in(Path output) throws IOException {
    try (Stream<Path> files = Files.list(output)) {
      List<Path> parts =
          files.filter(file -> file.getFileName().toString().startsWith("part-")).sorted().toList();
      if (parts.isEmpty()) {
        throw new IOException("no part files in " + output);
      }
      return parts;
    }
  }
}
