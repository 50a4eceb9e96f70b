package io.millrace.cli.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.cli.compare.records.Findings;
import io.millrace.cli.compare.records.Printable;
import io.millrace.cli.compare.records.Verdict;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.hadoop.mapreduce.JobID;

/** A file for each job, which the driver's process writes and the supervisor prints. */
final class Report {
  private final Path directory;
  private int entries;

  Report(Path directory) {
    this.directory = directory;
  }

  /** One job's place in the report. */
  record Entry(Path file, String title) {
    /** Replaces what was said of the job. */
    void write(Findings findings) {
      StringBuilder text = new StringBuilder(findings.verdict().name()).append('\n');
      text.append(title).append(": ").append(findings.verdict().label()).append('\n');
      findings.lines().forEach(line -> text.append("  ").append(line).append('\n'));
      try {
        Path draft = Files.write(Path.of(file + ".draft"), text.toString().getBytes(UTF_8));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot write the report on " + title, e);
      }
    }
  }

  /** Adds a job that counts as not checked, for the given reason, until its entry is written. */
  synchronized Entry add(JobID id, String name, String reason) {
    Entry entry = new Entry(file(entries++), id + " (" + Printable.of(name) + ")");
    entry.write(new Findings().add(Verdict.NOT_CHECKED, reason));
    return entry;
  }

  /** Prints every entry and a summary, and says whether any job really differs. */
  boolean print(PrintStream out) throws IOException {
    Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
    out.println("\nMillrace compared with stock Hadoop's local runner\n");
    for (int i = 0; Files.exists(file(i)); i++) {
      List<String> lines = Files.readAllLines(file(i));
      counts.merge(Verdict.valueOf(lines.get(0)), 1, Integer::sum);
      lines.subList(1, lines.size()).forEach(out::println);
      out.println();
    }
    StringJoiner summary = new StringJoiner(", ", "Jobs: ", "");
    counts.forEach((verdict, count) -> summary.add(count + " " + verdict.label()));
    out.println(summary.setEmptyValue("Nothing was checked: no job was submitted to Millrace"));
    boolean differs = counts.containsKey(Verdict.DIFFERENT);
    if (differs) {
      out.println(
          "Unlike YARN and Millrace, the local runner lets tasks share static fields. A job that"
              + " keeps state in one can differ for that reason.");
    }
    return differs;
  }

  private Path file(int index) {
    return directory.resolve("report-" + index);
  }
}
