package io.millrace.hdfsio.format;

import static io.millrace.hdfsio.format.Readings.split;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class SequenceReaderTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final Readings readings =
      new Readings(
          new SequenceFileInputFormat<>(),
          new org.apache.hadoop.mapred.SequenceFileInputFormat<>());

  private java.nio.file.Path file() {
    return folder.getRoot().toPath().resolve("data");
  }

  private Path store(byte[] content) throws IOException {
    return new Path(Files.write(file(), content).toString());
  }

  private byte[] sequence(int records, int maxText, CompressionType compression)
      throws IOException {
    Random random = new Random(records);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.set(new Text("made"), new Text("here"));
    try (Writer writer =
        SequenceFile.createWriter(
            readings.conf,
            Writer.stream(new FSDataOutputStream(bytes, null)),
            Writer.keyClass(IntWritable.class),
            Writer.valueClass(Text.class),
            Writer.metadata(metadata),
            Writer.compression(compression))) {
      for (int i = 0; i < records; i++) {
        writer.append(new IntWritable(i), new Text("v".repeat(random.nextInt(maxText))));
        if (random.nextInt(3) == 0 || i == 6) {
          writer.sync();
        }
      }
    }
    return bytes.toByteArray();
  }

  @Test
  public void everySplitReadsAsInHadoop() throws Exception {
    for (int records : new int[] {0, 1, 7, 12}) {
      byte[] content = sequence(records, 12, CompressionType.NONE);
      for (Path path : List.of(store(content), TrickleFileSystem.path(file()))) {
        assertThat(readings.usesTwins(split(path, 0, content.length))).isTrue();
        assertThat(readings.compare(path, 0, content.length)).isEqualTo(records);
        for (int cut = 0; cut <= content.length; cut++) {
          readings.compare(path, 0, cut);
          readings.compare(path, cut, cut + 1 + cut % 90);
        }
      }
    }
  }

  @Test
  public void recordsMayBeLargerThanBuffersAndSplits() throws IOException {
    byte[] content = sequence(12, 400_000, CompressionType.NONE);
    Path path = store(content);
    int records = 0;
    for (int start = 0; start < content.length; start += 300_000) {
      records += readings.compare(path, start, Math.min(content.length, start + 300_000));
    }
    assertThat(records).isEqualTo(12);
  }

  @Test
  public void aFileCutAnywhereReadsAsInHadoop() throws IOException {
    byte[] content = sequence(7, 12, CompressionType.NONE);
    for (int length = 0; length < content.length; length++) {
      readings.compare(store(Arrays.copyOf(content, length)), 0, length);
    }
    assertThat(readings.failure(split(new Path(file().toString()), 0, content.length), true))
        .hasMessageContainingAll(file().toString(), "offset");
  }

  @Test
  public void aChangedByteAmongTheRecordsReadsAsInHadoop() throws IOException {
    byte[] content = sequence(7, 12, CompressionType.NONE);
    int header = sequence(0, 1, CompressionType.NONE).length;
    Set<Integer> escapes = new HashSet<>();
    for (int at = header; at <= content.length - 16; at++) {
      if (Arrays.equals(content, at, at + 16, content, header - 16, header)) {
        escapes.addAll(List.of(at - 4, at - 3, at - 2, at - 1));
      }
    }
    for (int at = header; at < content.length; at++) {
      for (int bit : new int[] {1, 2}) {
        byte[] damaged = content.clone();
        damaged[at] ^= (byte) bit;
        Path path = store(damaged);
        if (escapes.contains(at)) {
          // That makes a negative length, which Hadoop reports as a bad index.
          assertThat(readings.failure(split(path, 0, content.length), true))
              .hasMessageContaining("corrupt");
        } else {
          readings.compare(path, 0, content.length);
        }
      }
    }
  }

  @Test
  public void aNegativeKeyLengthFailsWhereHadoopEndsEarly() throws IOException {
    byte[] content = sequence(7, 12, CompressionType.NONE);
    int first = sequence(0, 1, CompressionType.NONE).length;
    content[first + 4] = -1;
    var split = split(store(content), 0, content.length);
    assertThat(readings.failure(split, false)).isNull();
    assertThat(readings.failure(split, true))
        .hasMessageContaining("negative length at offset " + first);
  }

  @Test
  public void compressedFilesAreLeftToHadoop() throws Exception {
    for (CompressionType type : List.of(CompressionType.RECORD, CompressionType.BLOCK)) {
      byte[] content = sequence(9, 12, type);
      assertThat(readings.usesTwins(split(store(content), 0, content.length))).isFalse();
      assertThat(readings.compare(store(content), 0, content.length)).isEqualTo(9);
    }
  }
}
