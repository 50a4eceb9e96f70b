package io.millrace.cli;

import com.example.jobs.Habits;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the tasks of {@link Habits} from a job jar, with two maps. */
final class HabitJobs {
  static final String IN_PROCESSES = "Tasks run in processes of their own. ";

  private final Terminal terminal;
  final JarBuilder jar;

  HabitJobs(Terminal terminal) throws IOException {
    this.terminal = terminal;
    jar = JarBuilder.running(Habits.class);
    for (Class<?> nested : Habits.class.getDeclaredClasses()) {
      jar.add(nested);
    }
  }

  static String reducer(Class<?> type) {
    return "-Dmapreduce.job.reduce.class=" + type.getName();
  }

  Outcome run(Class<?> mapper, String... options) throws IOException, InterruptedException {
    terminal.write("job.jar", jar.bytes());
    terminal.write("in/a", "a");
    terminal.write("in/b", "b");
    List<String> args = new ArrayList<>(List.of("jar", "job.jar"));
    args.add("-Dmapreduce.job.map.class=" + mapper.getName());
    args.addAll(List.of(options));
    args.addAll(List.of("in", "out"));
    return terminal.millrace(args.toArray(new String[0]));
  }

  List<String> output() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(terminal.path("out"))) {
      for (Path file : files.filter(f -> f.getFileName().toString().startsWith("part-")).toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
