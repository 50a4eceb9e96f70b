package io.millrace.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Reader;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.junit.Rule;
import org.junit.Test;

/** Hadoop's own examples jar, unmodified, in both modes against stock Hadoop's local runner. */
public class HadoopExamplesIT {
  private static final Pattern JOB_COUNTERS =
      Pattern.compile("mapreduce.Job: Counters: \\d+\n(\t.*\n)+");
  private static final String RECORD_COUNTER =
      "\t\t((Map|Combine|Reduce) (input|output) (records|groups)|Map output bytes|CHECKSUM)=\\d+";
  private static final String ESTIMATE = "Estimated value of Pi is ";

  @Rule public final Terminal terminal = new Terminal();
  private final Random random = new Random(1);

  /** The counters of each job in turn, and what pi prints as its answer. */
  private record Answer(Map<String, String> parts, List<String> counters, List<String> estimate) {}

  @Test
  public void wordcount() throws Exception {
    writeLines(() -> word() + " " + word() + "\t" + word());

    assertThat(agreedAnswer("wordcount", "-Dmapreduce.job.reduces=3 in OUT").parts()).hasSize(3);
  }

  @Test
  public void grep() throws Exception {
    // Distinct counts, since the second job sorts by count and the order of ties is unspecified.
    StringBuilder text = new StringBuilder();
    for (int count = 1; count <= 30; count++) {
      text.append(("a key" + count + " b\nc\n").repeat(count));
    }
    terminal.write("in/a", text.toString());
    terminal.write("in/b", text.toString());

    assertThat(agreedAnswer("grep", "in OUT key[0-9]+").parts().get("part-r-00000"))
        .startsWith("60\tkey30\n");
  }

  @Test
  public void sort() throws Exception {
    try (Writer writer =
        SequenceFile.createWriter(
            new Configuration(),
            Writer.file(hadoopPath(terminal.path("in"))),
            Writer.keyClass(BytesWritable.class),
            Writer.valueClass(BytesWritable.class))) {
      for (int i = 0; i < 5000; i++) {
        writer.append(
            new BytesWritable(bytes(random.nextInt(8, 20))),
            new BytesWritable(bytes(random.nextInt(50))));
      }
    }

    assertThat(agreedAnswer("sort", "-r 2 in OUT").parts()).hasSize(2);
  }

  @Test
  public void secondarysort() throws Exception {
    writeLines(() -> random.nextInt(-50, 50) + " " + random.nextInt());

    assertThat(agreedAnswer("secondarysort", "-Dmapreduce.job.reduces=2 in OUT").counters())
        .contains("\t\tReduce input groups=100");
  }

  @Test
  public void teragenTerasortAndTeravalidate() throws Exception {
    // The local runner forces one map, whatever is asked for.
    agreedAnswer("teragen", "-Dmapreduce.job.maps=1 20000 OUT");
    agreedAnswer(
        "terasort",
        "-Dmapreduce.job.reduces=3 -Dmapreduce.input.fileinputformat.split.maxsize=700000"
            + " teragen-stock OUT");

    assertThat(agreedAnswer("teravalidate", "terasort-stock OUT").parts().get("part-r-00000"))
        .matches("checksum\t\\w+\n");
  }

  @Test
  public void pi() throws Exception {
    assertThat(agreedAnswer("pi", "3 1000").estimate()).singleElement().asString().contains("3.1");
  }

  private Answer agreedAnswer(String program, String arguments) throws Exception {
    String stockOutput = program + "-stock";
    String[] stockArgs = words(program + " " + arguments.replace("OUT", stockOutput));
    Answer stock = answer(terminal.stockHadoop(stockArgs), stockOutput);
    assertThat(stock.counters()).isNotEmpty();

    for (String mode : List.of("pipelined", "materialized")) {
      String output = program + "-" + mode;
      String[] args =
          words(program + " -Dmillrace.mode=" + mode + " " + arguments.replace("OUT", output));
      Outcome run = terminal.start(List.of(Terminal.LAUNCHER, "jar"), args).await();

      assertThat(answer(run, output)).as(output).usingRecursiveComparison().isEqualTo(stock);
      assertThat(run.err()).doesNotContain("LocalJobRunner", "WARN");
    }
    return stock;
  }

  private static String[] words(String commandLine) {
    return Stream.concat(
            Stream.of(Terminal.HADOOP_EXAMPLES), Splitter.on(' ').splitToStream(commandLine))
        .toArray(String[]::new);
  }

  private Answer answer(Outcome run, String output) throws IOException {
    run.succeeded();
    Map<String, String> parts = new TreeMap<>();
    if (Files.exists(terminal.path(output))) {
      assertThat(terminal.path(output + "/_SUCCESS")).exists();
      try (var files = Files.newDirectoryStream(terminal.path(output), "part-*")) {
        for (Path part : files) {
          parts.put(part.getFileName().toString(), content(part));
        }
      }
    }
    return new Answer(
        parts,
        JOB_COUNTERS
            .matcher(run.err())
            .results()
            .flatMap(listing -> listing.group().lines())
            .filter(line -> line.matches(RECORD_COUNTER))
            .toList(),
        run.out().lines().filter(line -> line.startsWith(ESTIMATE)).toList());
  }

  /** The bytes of a file, or the records of a SequenceFile, whose sync marks are random. */
  private static String content(Path part) throws IOException {
    String bytes = Files.readString(part, ISO_8859_1);
    if (!bytes.startsWith("SEQ")) {
      return bytes;
    }
    List<String> records = new ArrayList<>();
    try (Reader reader = new Reader(new Configuration(), Reader.file(hadoopPath(part)))) {
      BytesWritable key = new BytesWritable();
      BytesWritable value = new BytesWritable();
      while (reader.next(key, value)) {
        records.add(key + "\t" + value);
      }
    }
    return String.join("\n", records);
  }

  private static org.apache.hadoop.fs.Path hadoopPath(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }

  private void writeLines(Supplier<String> line) throws IOException {
    for (String file : List.of("in/a", "in/b")) {
      terminal.write(file, String.join("\n", Stream.generate(line).limit(3000).toList()));
    }
  }

  private String word() {
    return Integer.toString(random.nextInt(random.nextInt(1, 5000)), 36)
        + "é".repeat(random.nextInt(2));
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
