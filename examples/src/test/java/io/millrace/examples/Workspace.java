package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.rules.TemporaryFolder;

/** Runs examples in this process, with all their files in a temporary folder. */
public final class Workspace extends TemporaryFolder {
  private int runs;

  public Path path(String name) {
    return getRoot().toPath().resolve(name);
  }

  /** Writes a file, and returns its path. */
  public String file(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), text).toString();
  }

  public int exitCode(DataflowTool example, List<String> arguments) {
    List<String> words =
        new ArrayList<>(List.of("-Dmillrace.home=" + path("home"), "-Dmillrace.slots=2"));
    words.addAll(arguments);
    return example.run(words.toArray(new String[0]));
  }

  /** Adds OUT to the arguments, and returns the lines of its part files in their order. */
  public List<String> run(DataflowTool example, String... arguments) throws IOException {
    Path out = path("out" + runs++);
    List<String> words = new ArrayList<>(List.of(arguments));
    words.add(out.toString());
    assertThat(exitCode(example, words)).isZero();
    assertThat(out.resolve("_SUCCESS")).exists();
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(out)) {
      for (Path file : files.sorted().toList()) {
        if (file.getFileName().toString().startsWith("part-")) {
          lines.addAll(Files.readAllLines(file));
        }
      }
    }
    return lines;
  }
}
