package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.rules.TemporaryFolder;

/** Runs a format over a string, or over its own output. */
final class TextFormatFixture extends TemporaryFolder {
  String file(String text) throws IOException {
    return file(text.getBytes(UTF_8));
  }

  String file(byte[] bytes) throws IOException {
    return Files.write(newFolder().toPath().resolve("input.txt"), bytes).toString();
  }

  <T> List<T> read(FileFormat<T> format, String text) throws Exception {
    return new IoFixture().read(format.from(file(text)));
  }

  <T> List<BadRow> rejects(FileFormat<T> format, String text) throws Exception {
    List<BadRow> rejected = new ArrayList<>();
    new IoFixture().rejectingInto(rejected).read(format.from(file(text)));
    return rejected;
  }

  /** Returns the one file that was written. */
  <T> Path write(FileFormat<T> format, List<T> rows) throws Exception {
    Path out = newFolder().toPath().resolve("out");
    new IoFixture().write(format.to(out.toString()), rows);
    try (Stream<Path> files = Files.list(out)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("part-"))
          .findAny()
          .orElseThrow();
    }
  }

  <T> String written(FileFormat<T> format, List<T> rows) throws Exception {
    return Files.readString(write(format, rows));
  }

  <T> List<T> readBack(FileFormat<T> format, List<T> rows) throws Exception {
    return new IoFixture().read(format.from(write(format, rows).toString()));
  }

  /** Writes folders by one component, and reads them. */
  <T> List<T> readBackByFolder(FileFormat<T> format, String component, List<T> rows)
      throws Exception {
    String out = newFolder().toPath().resolve("out").toString();
    new IoFixture().write(format.to(out).partitionBy(component), rows);
    return new IoFixture().read(format.from(out));
  }
}
