package io.millrace.hdfsio.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.settings.Settings;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RecordWritersTest {
  private static final String ATTEMPT = "attempt_1_0001_r_000003_0";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final JobConf conf = new JobConf(false);
  private java.nio.file.Path output;
  private boolean usedTwin;

  private record Pair(Object key, Object value) {}

  /** A part file: its path below the output directory, and its bytes as chars. */
  private record Part(String name, String content) {}

  @Before
  public void configure() {
    FastLocalFileSystem.install(conf);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.set(MRJobConfig.TASK_ATTEMPT_ID, ATTEMPT);
  }

  private TaskAttemptContext newOutput() throws IOException {
    output = folder.newFolder().toPath();
    conf.set(FileOutputFormat.OUTDIR, output.toUri().toString());
    return new TaskAttemptContextImpl(conf, TaskAttemptID.forName(ATTEMPT));
  }

  private Part part() throws IOException {
    try (var found =
        Files.find(
            output, 9, (path, attributes) -> path.getFileName().toString().startsWith("part"))) {
      java.nio.file.Path file = found.findFirst().orElseThrow();
      return new Part(output.relativize(file).toString(), Files.readString(file, ISO_8859_1));
    }
  }

  private Part write(OutputFormat<Object, Object> format, List<Pair> pairs, boolean twin)
      throws Exception {
    TaskAttemptContext context = newOutput();
    var writer = twin ? RecordWriters.open(format, context) : format.getRecordWriter(context);
    usedTwin = writer instanceof BufferedRecordWriter;
    for (Pair pair : pairs) {
      writer.write(pair.key(), pair.value());
    }
    writer.close(context);
    return part();
  }

  private Part write(
      org.apache.hadoop.mapred.OutputFormat<Object, Object> format, List<Pair> pairs, boolean twin)
      throws Exception {
    newOutput();
    var writer =
        twin
            ? RecordWriters.open(format, conf, "part-3", Reporter.NULL)
            : format.getRecordWriter(null, conf, "part-3", Reporter.NULL);
    usedTwin = writer instanceof BufferedRecordWriter;
    for (Pair pair : pairs) {
      writer.write(pair.key(), pair.value());
    }
    writer.close(Reporter.NULL);
    return part();
  }

  private static void assertSame(Part expected, Part actual) {
    assertThat(actual.name()).isEqualTo(expected.name());
    assertThat(Arrays.mismatch(actual.content().toCharArray(), expected.content().toCharArray()))
        .as("the first byte that differs")
        .isEqualTo(-1);
  }

  private void compareText(List<Pair> pairs, boolean twinExpected) throws Exception {
    assertSame(
        write(new TextOutputFormat<>(), pairs, false),
        write(new TextOutputFormat<>(), pairs, true));
    assertThat(usedTwin).isEqualTo(twinExpected);
    var old = new org.apache.hadoop.mapred.TextOutputFormat<>();
    assertSame(write(old, pairs, false), write(old, pairs, true));
    assertThat(usedTwin).isEqualTo(twinExpected);
  }

  private static Object anything(Random random) {
    long number = random.nextLong() >> random.nextInt(64);
    return switch (random.nextInt(10)) {
      case 0 -> null;
      case 1 -> NullWritable.get();
      case 2 -> new IntWritable((int) number);
      case 3 -> new LongWritable(number);
      case 4 -> new VIntWritable((int) number);
      case 5 -> new VLongWritable(number);
      case 6 -> new DoubleWritable(number / 7.0);
      case 7 -> "é\uD83D" + number;
      case 8 ->
          new IntWritable(1) {
            @Override
            public String toString() {
              return "a subclass";
            }
          };
      default -> new Text(ByteBuffer.allocate(8).putLong(number).array());
    };
  }

  private static List<Pair> mixedPairs(int count) {
    Random random = new Random(count);
    List<Pair> pairs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      pairs.add(new Pair(anything(random), anything(random)));
    }
    return pairs;
  }

  @Test
  public void textHasHadoopsBytes() throws Exception {
    List<Pair> pairs = mixedPairs(20_000);
    pairs.add(new Pair(new LongWritable(Long.MIN_VALUE), new LongWritable(Long.MAX_VALUE)));
    for (int zeros = 0; zeros <= 18; zeros++) {
      long power = Long.parseLong("1" + "0".repeat(zeros));
      pairs.add(new Pair(new LongWritable(-power), new LongWritable(power - 1)));
    }
    compareText(pairs, true);
    for (String separator : List.of("", "→")) {
      conf.set(TextOutputFormat.SEPARATOR, separator);
      compareText(mixedPairs(50), true);
    }
    conf.setBoolean(Settings.FAST_PATHS.key(), false);
    compareText(mixedPairs(50), false);
  }

  @Test
  public void compressedTextHasHadoopsBytes() throws Exception {
    conf.setBoolean(FileOutputFormat.COMPRESS, true);
    compareText(mixedPairs(20_000), true);
    for (Class<?> codec :
        List.of(GzipCodec.class, DefaultCodec.class, BZip2Codec.class, Lz4Codec.class)) {
      conf.set(FileOutputFormat.COMPRESS_CODEC, codec.getName());
      compareText(mixedPairs(8000), codec != Lz4Codec.class);
      compareText(List.of(), codec != Lz4Codec.class);
    }
  }

  /** Blanks the file's random sync marker, which ends the header. */
  private static Part withoutMarker(Part part, int headerLength) {
    String marker = part.content().substring(headerLength - 16, headerLength);
    return new Part(part.name(), part.content().replace(marker, "<marker>"));
  }

  @Test
  public void sequenceFilesDifferFromHadoopsOnlyInTheirMarker() throws Exception {
    var old = new org.apache.hadoop.mapred.SequenceFileOutputFormat<>();
    int header = write(old, List.of(), false).content().length();
    for (int count : new int[] {0, 1, 30_000}) {
      Random random = new Random(count);
      List<Pair> pairs = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        pairs.add(
            new Pair(
                new LongWritable(i),
                new Text("v".repeat(i == 9000 ? 300_000 : random.nextInt(40)))));
      }
      assertSame(
          withoutMarker(write(old, pairs, false), header),
          withoutMarker(write(old, pairs, true), header));
      assertThat(usedTwin).isTrue();
      assertSame(
          withoutMarker(write(new SequenceFileOutputFormat<>(), pairs, false), header),
          withoutMarker(write(new SequenceFileOutputFormat<>(), pairs, true), header));
      assertThat(usedTwin).isTrue();
    }
    conf.setBoolean(FileOutputFormat.COMPRESS, true);
    assertThat(write(old, List.of(), true).content()).contains("DefaultCodec");
  }

  public static class Fragile extends IntWritable {
    @Override
    public void write(DataOutput out) throws IOException {
      super.write(out);
      if (get() < 0) {
        throw new IOException("negative");
      }
    }
  }

  @Test
  public void aRefusedRecordLeavesNoTrace() throws Exception {
    conf.setOutputValueClass(Fragile.class);
    int header = write(new SequenceFileOutputFormat<>(), List.of(), false).content().length();
    TaskAttemptContext context = newOutput();
    RecordWriter<Object, Object> writer =
        RecordWriters.open(new SequenceFileOutputFormat<>(), context);
    Fragile value = new Fragile();
    value.set(-1);
    assertThatThrownBy(() -> writer.write(new LongWritable(), value)).hasMessage("negative");
    assertThatThrownBy(() -> writer.write(new Text(), value))
        .hasMessage(
            "wrong key class: org.apache.hadoop.io.Text is not class org.apache.hadoop.io.LongWritable");
    assertThatThrownBy(() -> writer.write(new LongWritable(), new IntWritable()))
        .hasMessageStartingWith("wrong value class");
    writer.close(context);
    assertThat(part().content()).hasSize(header);
    assertThatThrownBy(() -> writer.write(new LongWritable(), new Fragile()))
        .isInstanceOf(ClosedChannelException.class);
  }

  @Test
  public void linesOfSeveralThreadsDoNotMix() throws Exception {
    TaskAttemptContext context = newOutput();
    RecordWriter<Object, Object> writer = RecordWriters.open(new TextOutputFormat<>(), context);
    Callable<Void> task =
        () -> {
          for (int i = 0; i < 50_000; i++) {
            writer.write("key", "value");
          }
          return null;
        };
    FutureTask<Void> other = new FutureTask<>(task);
    new Thread(other).start();
    task.call();
    other.get();
    writer.close(context);
    assertSame(new Part(part().name(), "key\tvalue\n".repeat(100_000)), part());
  }
}
