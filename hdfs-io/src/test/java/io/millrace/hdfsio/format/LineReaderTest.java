package io.millrace.hdfsio.format;

import static io.millrace.hdfsio.format.Readings.split;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class LineReaderTest {
  // One char stands for one byte.
  private static final String MARK = "\u00ef\u00bb\u00bf";
  private static final List<String> PIECES =
      List.of(
          "\n",
          "\r",
          "\r\n",
          "\t",
          "a",
          "eight by",
          MARK,
          "\u00e2\u0082\u00ac",
          "\u008a\u008d\u00ff",
          "\0\013\014");

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final Readings lines =
      new Readings(new TextInputFormat(), new org.apache.hadoop.mapred.TextInputFormat());

  private static byte[] text(Random random, int pieces) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < pieces; i++) {
      text.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  private java.nio.file.Path store(String name, byte[] content) throws IOException {
    return Files.write(folder.getRoot().toPath().resolve(name), content);
  }

  private Path local(String name, byte[] content) throws IOException {
    return new Path(store(name, content).toString());
  }

  private byte[] compress(Class<? extends CompressionCodec> codec, byte[]... members)
      throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (byte[] member : members) {
      try (OutputStream out =
          ReflectionUtils.newInstance(codec, lines.conf).createOutputStream(file)) {
        out.write(member);
      }
    }
    return file.toByteArray();
  }

  private void compareEverySplit(Readings readings, byte[] content) throws Exception {
    java.nio.file.Path file = store("text", content);
    for (Path path : List.of(new Path(file.toString()), TrickleFileSystem.path(file))) {
      assertThat(readings.usesTwins(split(path, 0, content.length))).isTrue();
      int records = readings.compare(path, 0, content.length);
      for (int cut = 1; cut < content.length; cut++) {
        assertThat(readings.compare(path, 0, cut) + readings.compare(path, cut, content.length))
            .isEqualTo(records);
        readings.compare(path, cut, cut + cut % 4);
      }
    }
  }

  @Test
  public void everySplitOfSmallFilesReadsAsInHadoop() throws Exception {
    for (String text :
        List.of(
            "",
            "\r",
            "\r\n",
            MARK,
            MARK + "\n",
            MARK + "a",
            MARK + MARK + "\r\r\nb",
            "a\n" + MARK)) {
      compareEverySplit(lines, text.getBytes(ISO_8859_1));
    }
    for (int seed = 0; seed < 20; seed++) {
      compareEverySplit(lines, text(new Random(seed), 14));
    }
  }

  @Test
  public void keyedLinesAreCutAsInHadoop() throws Exception {
    Readings keyed =
        new Readings(
            new KeyValueTextInputFormat(), new org.apache.hadoop.mapred.KeyValueTextInputFormat());
    compareEverySplit(keyed, text(new Random(1), 30));
    keyed.conf.set("mapreduce.input.keyvaluelinerecordreader.key.value.separator", "ab");
    compareEverySplit(keyed, text(new Random(2), 30));
  }

  @Test
  public void linesMayBeLongerThanBuffersAndSplits() throws IOException {
    byte[] content =
        ("x".repeat(131_071) + "\r\n" + "y".repeat(400_000) + "\rshort\n".repeat(30_000))
            .getBytes(UTF_8);
    Path path = local("long", content);
    assertThat(lines.compare(path, 0, content.length)).isEqualTo(60_001);
    assertThat(lines.compare(path, 5, 131_073)).isEqualTo(1);
    assertThat(lines.compare(path, 200_000, 300_000)).isZero();
  }

  @Test
  public void tellsTheOffsetOfTheLine() throws Exception {
    try (var reader = lines.open(split(local("f", "ab\ncd\r\nef".getBytes(UTF_8)), 1, 9), true)) {
      List<Long> offsets = new ArrayList<>();
      while (reader.nextKeyValue()) {
        offsets.add(((Positioned) reader).recordOffset());
      }
      assertThat(offsets).containsExactly(3L, 7L);
    }
  }

  @Test
  public void leavesToHadoopWhatTheTwinCannotDo() throws Exception {
    byte[] content = "one;two\nthree\n".getBytes(UTF_8);
    byte[] bzip2 = compress(BZip2Codec.class, content);
    assertThat(lines.usesTwins(split(local("f.bz2", bzip2), 0, bzip2.length))).isFalse();
    assertThat(lines.compare(local("f.bz2", bzip2), 0, bzip2.length)).isEqualTo(2);
    Path path = local("f", content);
    Map<String, String> settings =
        Map.of(
            "textinputformat.record.delimiter",
            ";",
            LineRecordReader.MAX_LINE_LENGTH,
            "7",
            Settings.FAST_PATHS.key(),
            "false");
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      lines.conf.set(setting.getKey(), setting.getValue());
      assertThat(lines.usesTwins(split(path, 0, content.length))).isFalse();
      lines.compare(path, 0, content.length);
      lines.conf.unset(setting.getKey());
    }
    Readings subclasses =
        new Readings(new TextInputFormat() {}, new org.apache.hadoop.mapred.TextInputFormat() {});
    assertThat(subclasses.usesTwins(split(path, 0, content.length))).isFalse();
  }

  public static class OwnCodec extends GzipCodec {
    @Override
    public String getDefaultExtension() {
      return ".own";
    }
  }

  @Test
  public void aUsersCodecIsFoundAndLeftToHadoop() throws Exception {
    byte[] content = compress(GzipCodec.class, "a\nb\nc\n".getBytes(UTF_8));
    Path path = local("f.own", content);
    lines.conf.set("io.compression.codecs", OwnCodec.class.getName());
    assertThat(lines.usesTwins(split(path, 0, content.length))).isFalse();
    assertThat(lines.compare(path, 0, content.length)).isEqualTo(3);
  }

  @Test
  public void readsEveryMemberWhetherOrNotCoresAreIdle() throws Exception {
    Random random = new Random(3);
    byte[] noise = new byte[700_000];
    random.nextBytes(noise);
    byte[][] members = {text(random, 20_000), noise, text(random, 9)};
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicInteger offers = new AtomicInteger();
    lines.withProgress = false;
    lines.cores =
        work -> {
          // In turn, a core is busy, idle, and lent but slow to start.
          int turn = offers.incrementAndGet() % 3;
          if (turn == 1) {
            threads.execute(work);
          }
          return turn != 0;
        };
    try {
      for (var codec :
          Map.of("f.GZ", GzipCodec.class, "f.deflate", DefaultCodec.class, "f.lz4", Lz4Codec.class)
              .entrySet()) {
        byte[] content =
            compress(
                codec.getValue(),
                codec.getValue() == Lz4Codec.class ? new byte[][] {noise} : members);
        Path path = local(codec.getKey(), content);
        assertThat(lines.usesTwins(split(path, 0, content.length))).isTrue();
        assertThat(lines.compare(path, 0, content.length)).isGreaterThan(5000);
        path = local(codec.getKey(), Arrays.copyOf(content, 600_000));
        lines.compare(path, 0, 600_000);
      }
    } finally {
      threads.shutdown();
    }
    assertThat(offers.get()).isGreaterThan(12);
  }

  @Test
  public void compressedBytesCountForTheReadersThread() throws Exception {
    byte[] noise = new byte[3_000_000];
    new Random(4).nextBytes(noise);
    byte[] content = compress(GzipCodec.class, noise);
    Path path = local("f.gz", content);
    lines.cores =
        work -> {
          Thread thread = new Thread(work);
          thread.start();
          Uninterruptibles.joinUninterruptibly(thread);
          return true;
        };
    long before = bytesReadByThisThread();
    assertThat(lines.failure(split(path, 0, content.length), true)).isNull();
    assertThat(bytesReadByThisThread() - before).isEqualTo(content.length);
  }

  @SuppressWarnings("deprecation") // Only the old statistics are kept by thread.
  private static long bytesReadByThisThread() {
    return FileSystem.getAllStatistics().stream()
        .mapToLong(all -> all.getThreadStatistics().getBytesRead())
        .sum();
  }

  @Test
  public void gzipCutAnywhereButBetweenMembersFailsWithItsName() throws IOException {
    byte[] first = text(new Random(5), 30);
    int boundary = compress(GzipCodec.class, first).length;
    byte[] content = compress(GzipCodec.class, first, text(new Random(6), 30));
    lines.withProgress = false;
    for (int length = 0; length <= content.length; length++) {
      java.nio.file.Path file = store("cut.gz", Arrays.copyOf(content, length));
      for (Path path : List.of(new Path(file.toString()), TrickleFileSystem.path(file))) {
        lines.compare(path, 0, length);
        Throwable failure = lines.failure(split(path, 0, length), true);
        if (length == boundary || length == content.length) {
          assertThat(failure).isNull();
        } else {
          assertThat(failure)
              .isInstanceOf(EOFException.class)
              .hasMessageContaining("cut.gz is truncated");
        }
      }
    }
  }

  @Test
  public void damagedGzipFailsWithItsName() throws IOException {
    byte[] content = compress(GzipCodec.class, text(new Random(7), 100));
    content[content.length - 6]++;
    assertThat(lines.failure(split(local("bad.gz", content), 0, content.length), true))
        .hasMessageContainingAll("bad.gz", "CRC");
  }
}
