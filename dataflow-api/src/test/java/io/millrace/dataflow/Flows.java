package io.millrace.dataflow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.rules.TemporaryFolder;

/** Opens dataflows that keep all their files in a temporary folder, and closes them. */
public final class Flows extends TemporaryFolder {
  private final List<Dataflow> opened = new ArrayList<>();

  /** Settings are given as {@code key=value}. There are two slots unless they say otherwise. */
  public Dataflow open(String... settings) {
    Configuration conf = new Configuration();
    conf.set("millrace.home", path("home"));
    conf.set("millrace.slots", "2");
    for (String setting : settings) {
      int equals = setting.indexOf('=');
      conf.set(setting.substring(0, equals), setting.substring(equals + 1));
    }
    // The embedded tasktracker takes new settings only while it has no job.
    closeAll();
    Dataflow flow = Dataflow.create(conf);
    opened.add(flow);
    return flow;
  }

  public String path(String name) {
    return getRoot().toPath().resolve(name).toString();
  }

  /** Writes a file, and returns its path. */
  public String file(String name, Iterable<String> lines) throws IOException {
    Path file = Path.of(path(name));
    Files.createDirectories(file.getParent());
    return Files.write(file, lines).toString();
  }

  /** A folder's part files, in the order of their names. */
  public List<Path> parts(String folder) {
    try (Stream<Path> files = Files.list(Path.of(path(folder)))) {
      return files.filter(f -> f.getFileName().toString().startsWith("part-")).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<String> lines(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path part : parts(folder)) {
      lines.addAll(Files.readAllLines(part));
    }
    return lines;
  }

  private void closeAll() {
    opened.forEach(Dataflow::close);
    opened.clear();
  }

  @Override
  protected void after() {
    closeAll();
    super.after();
  }
}
