package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.airlift.compress.zstd.ZstdOutputStream;
import io.millrace.dataflow.DataflowException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.xerial.snappy.SnappyFramedOutputStream;

public class CompressionTest {
  private interface Encoder {
    OutputStream wrap(OutputStream out) throws IOException;
  }

  private record Kind(String extension, Encoder encoder) {
    byte[] compress(String text) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = encoder.wrap(bytes)) {
        out.write(text.getBytes(UTF_8));
      }
      return bytes.toByteArray();
    }
  }

  /** A codec that only the configuration knows. */
  public static final class PrivateCodec extends DefaultCodec {
    @Override
    public String getDefaultExtension() {
      return ".lzo";
    }
  }

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private final Kind gzip = new Kind(".gz", GZIPOutputStream::new);
  private final Kind deflate = new Kind(".deflate", DeflaterOutputStream::new);
  private final List<Kind> kinds =
      List.of(
          gzip,
          deflate,
          new Kind(".bz2", hadoops(BZip2Codec.class)),
          new Kind(".snappy", hadoops(SnappyCodec.class)),
          new Kind(".lz4", hadoops(Lz4Codec.class)),
          new Kind(".sz", SnappyFramedOutputStream::new),
          new Kind(".lz4", LZ4FrameOutputStream::new),
          new Kind(".zst", ZstdOutputStream::new));

  private Encoder hadoops(Class<? extends CompressionCodec> codec) {
    return out -> ReflectionUtils.newInstance(codec, io.configuration()).createOutputStream(out);
  }

  private FileSource<String> source(String name, byte[] bytes) throws IOException {
    Path file = Files.write(folder.getRoot().toPath().resolve(name), bytes);
    return Lines.utf8().from(file.toString());
  }

  private static List<String> numbers(int count) {
    return new Random(21).longs(count).mapToObj(Long::toString).toList();
  }

  @Test
  public void readsConcatenatedStreamsWholeWhateverTheCaseOfTheExtension() throws Exception {
    String large = String.join("\n", numbers(15_000)) + "\n";
    for (Kind kind : kinds) {
      byte[] bytes =
          Bytes.concat(kind.compress("\uFEFF" + large), kind.compress(""), kind.compress("last"));
      FileSource<String> source = source("a" + kind.extension.toUpperCase(Locale.ROOT), bytes);
      assertThat(io.splitEvery(1000).read(source))
          .as(kind.extension)
          .isEqualTo((large + "last").lines().toList());
      assertThat(source.probes(source.split(io), 10)).isEmpty();
    }
  }

  @Test
  public void failsByNameWhereverAFileIsCutShort() throws Exception {
    for (Kind kind : kinds) {
      byte[] first = kind.compress("one\ntwo\n");
      byte[] bytes = Bytes.concat(first, kind.compress("three\n"));
      for (int length = 0; length < bytes.length; length++) {
        if (!looksWhole(kind, length, length - first.length)) {
          FileSource<String> source = source("cut" + kind.extension, Arrays.copyOf(bytes, length));
          assertThatThrownBy(() -> io.read(source), "%s cut at %d", kind.extension, length)
              .isInstanceOf(DataflowException.class)
              .hasMessageContaining("cut" + kind.extension + " is truncated");
        }
      }
    }
  }

  /**
   * No reader can notice a cut between two streams, and two libraries take a cut within the second
   * one's signature for that. Framed snappy has no end mark, so its signature alone is a stream.
   */
  private static boolean looksWhole(Kind kind, int length, int ofSecond) {
    return ofSecond == 0
        || (kind.extension.equals(".zst") && ofSecond > 0 && ofSecond < 4)
        || (kind.extension.equals(".sz") && (length == 10 || (ofSecond >= 4 && ofSecond <= 10)));
  }

  @Test
  public void failsByNameIfTheContentIsNotWhatTheNameSays() throws Exception {
    for (Kind kind : kinds) {
      assertFails("plain" + kind.extension, "plain text\n".getBytes(UTF_8), "as its name says");
    }
    byte[] compressed = gzip.compress(String.join("\n", numbers(100)));
    assertFails("hidden.txt", compressed, "holds gzip data");
    ByteArrayOutputStream twice = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(twice)) {
      out.write(compressed);
    }
    assertFails("twice.gz", twice.toByteArray(), "holds gzip data");
  }

  @Test
  public void refusesArchivesAndCompressionsThatItCannotRead() throws Exception {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      out.putNextEntry(new ZipEntry("a.txt"));
    }
    assertFails("a.ZIP", zip.toByteArray(), ".zip files are not supported");
    assertFails("a.xlsx", zip.toByteArray(), "holds zip or Excel data");
    assertFails("a.xz", new byte[1], ".xz files are not supported");
    assertFails("a.tar.gz", gzip.compress("a"), ".tar.gz files are not supported");
  }

  private void assertFails(String name, byte[] bytes, String reason) {
    assertThatThrownBy(() -> io.rejectingInto(new ArrayList<>()).read(source(name, bytes)))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(name, reason);
  }

  @Test
  public void usesACodecThatTheConfigurationLists() throws Exception {
    io.configuration().set("io.compression.codecs", PrivateCodec.class.getName());
    assertThat(io.read(source("a.lzo", deflate.compress("a")))).containsExactly("a");
  }

  @Test
  public void writesWhatItAndHadoopReadBack() throws Exception {
    List<String> many = new ArrayList<>(numbers(7_000));
    many.add("long".repeat(100_000));
    for (Compression compression : Compression.values()) {
      for (List<String> rows : List.of(many, List.<String>of())) {
        Path out = folder.newFolder().toPath();
        io.write(Lines.utf8().to(out.toString()).compress(compression), rows);
        assertThat(io.read(Lines.utf8().from(out.toString()))).isEqualTo(rows);
        // Hadoop's zstd needs its native library.
        if (compression != Compression.NONE && compression != Compression.ZSTD) {
          assertThat(readWithHadoop(out.resolve(FileSinkTest.tree(out).get(1)))).isEqualTo(rows);
        }
      }
    }
  }

  private List<String> readWithHadoop(Path file) throws IOException {
    CompressionCodec codec =
        new CompressionCodecFactory(io.configuration())
            .getCodec(new org.apache.hadoop.fs.Path(file.toString()));
    try (InputStream in = codec.createInputStream(Files.newInputStream(file))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
