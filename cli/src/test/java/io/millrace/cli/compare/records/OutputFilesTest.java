package io.millrace.cli.compare.records;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class OutputFilesTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final Configuration conf = new Configuration();

  /** A user's Writable with no toString. */
  public static final class Doubles extends ArrayWritable {
    public Doubles() {
      super(DoubleWritable.class);
    }
  }

  @Test
  public void theOrderOfEqualKeysIsOpenOnlyBehindAReducer() throws IOException {
    String ours = "a\t1\na\t2\nb\t3\n";
    String stock = "a\t2\na\t1\nb\t3\n";

    assertThat(text(OpenOrder.RECORDS, ours, stock)).isEqualTo(Verdict.OPEN_ORDER);
    assertThat(text(OpenOrder.NONE, ours, stock)).isEqualTo(Verdict.DIFFERENT);
    assertThat(text(OpenOrder.NONE, ours, ours)).isEqualTo(Verdict.SAME);
  }

  @Test
  public void keysInAnotherOrderAreNeverCalledOpen() throws IOException {
    assertThat(text(OpenOrder.VALUES, "a\t1\nb\t2\n", "b\t2\na\t1\n")).isEqualTo(Verdict.DIFFERENT);
    assertThat(text(OpenOrder.RECORDS, "a\t1\nb\t2\n", "b\t2\na\t1\n"))
        .isEqualTo(Verdict.UNDECIDED);
  }

  @Test
  public void valuesMayBeJoinedInAnotherOrderAndSumsRoundedOtherwise() throws IOException {
    Map.of(
            "k\tx,y,z\n", "k\tz,x,y\n",
            "k,sum=0.30000000000000004\n", "k,sum=0.3\n",
            "k\t1.0000001 [7, 8]\n", "k\t1.0000002 [8, 7]\n",
            "0.30000000000000004\n", "0.3\n")
        .forEach(
            (a, b) -> assertThat(text(OpenOrder.VALUES, a, b)).as(a).isEqualTo(Verdict.OPEN_ORDER));
  }

  @Test
  public void nearMissesAreRealDifferences() throws IOException {
    Map.of(
            "k\tx,y,y\n", "k\tx,x,y\n",
            "k\t12\n", "k\t21\n",
            "k\t10000000000001\n", "k\t10000000000002\n",
            "k\t1.23\n", "k\t1.24\n",
            "k\t1.5\n", "k\t1.50\n",
            "a\tb\n", "b\ta\n",
            "k\t1\nk\t1\n", "k\t1\n",
            "k\t2\r\n", "k\t2\n",
            "k\t3", "k\t3\n")
        .forEach(
            (a, b) -> assertThat(text(OpenOrder.RECORDS, a, b)).as(a).isEqualTo(Verdict.DIFFERENT));
  }

  @Test
  public void samplesNameTheFileAndEscapeControlCharacters() throws IOException {
    Files.writeString(file("ours/by/day-r-0"), "k\t\033[2J\u00e9\n");
    Files.writeString(file("stock/by/day-r-0"), "");
    Files.writeString(file("stock/extra"), "x");

    assertThat(compare(OpenOrder.RECORDS).lines())
        .containsSubsequence(
            "Files that only Hadoop wrote: 1",
            "  extra: 1 bytes",
            "Records that only Millrace wrote: 1",
            "  by/day-r-0: k\\t\\x1b[2J\u00e9");
  }

  @Test
  public void containersAreComparedByTheirRecords() throws IOException {
    for (String side : List.of("ours", "stock")) {
      try (OutputStream out =
          new GZIPOutputStream(Files.newOutputStream(file(side + "/a.gz")), true)) {
        out.write('a');
        if (side.equals("ours")) {
          out.flush();
        }
        out.write('\n');
      }
      try (DataFileWriter<Long> avro = new DataFileWriter<>(new GenericDatumWriter<>())) {
        avro.create(Schema.create(Schema.Type.LONG), file(side + "/b.avro").toFile()).append(7L);
      }
    }
    sequence("ours", CompressionType.BLOCK, 0.3, 5);
    sequence("stock", CompressionType.RECORD, 0.3, 5);
    assertThat(compare(OpenOrder.VALUES).verdict()).isEqualTo(Verdict.SAME);

    sequence("stock", CompressionType.NONE, 5, 0.1 + 0.2);
    assertThat(compare(OpenOrder.VALUES).verdict()).isEqualTo(Verdict.OPEN_ORDER);

    sequence("stock", CompressionType.NONE, 0.4, 5);
    assertThat(compare(OpenOrder.VALUES).lines())
        .contains("Records that only Hadoop wrote: 1", "  part-0: k\\t2 0.4 5.0");
  }

  @Test
  public void anUnknownFormatIsJudgedOnlyIfItsBytesAgree() {
    assertThat(text(OpenOrder.VALUES, "\0a", "\0a")).isEqualTo(Verdict.SAME);
    assertThat(text(OpenOrder.VALUES, "\0a", "\0b")).isEqualTo(Verdict.UNDECIDED);
  }

  @Test
  public void sortingSpillsMergesInPassesAndLeavesNoFiles() throws IOException {
    Random random = new Random(1);
    List<Row> rows =
        Stream.generate(() -> new Row("k" + random.nextInt(99), "\377" + random.nextInt()))
            .limit(3000)
            .toList();

    try (RowSorter sorter = new RowSorter(folder.getRoot().toPath(), 5000)) {
      for (Row row : rows) {
        sorter.add(row);
      }
      assertThat(folder.getRoot().list()).hasSizeGreaterThan(50);
      assertThat(ImmutableList.copyOf(sorter.sorted())).isEqualTo(ImmutableList.sortedCopyOf(rows));
    }
    assertThat(folder.getRoot()).isEmptyDirectory();
  }

  private void sequence(String side, CompressionType compression, double... numbers)
      throws IOException {
    Doubles value = new Doubles();
    value.set(Arrays.stream(numbers).mapToObj(DoubleWritable::new).toArray(Writable[]::new));
    try (Writer writer =
        SequenceFile.createWriter(
            conf,
            Writer.file(new Path(file(side + "/part-0").toUri())),
            Writer.keyClass(Text.class),
            Writer.valueClass(Doubles.class),
            Writer.compression(compression))) {
      writer.append(new Text("k"), value);
    }
  }

  private Verdict text(OpenOrder open, String ours, String stock) {
    try {
      Files.writeString(file("ours/part-0"), ours);
      Files.writeString(file("stock/part-0"), stock);
      return compare(open).verdict();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private java.nio.file.Path file(String name) throws IOException {
    var file = folder.getRoot().toPath().resolve(name);
    Files.createDirectories(file.getParent());
    return file;
  }

  private Findings compare(OpenOrder open) throws IOException {
    Findings findings = new Findings();
    new OutputFiles(conf, false, open, folder.getRoot().toPath())
        .compare(
            OutputFiles.under(new Path(file("ours").toUri()), conf),
            OutputFiles.under(new Path(file("stock").toUri()), conf),
            findings);
    return findings;
  }
}
