package io.millrace.hdfsio.local;

import static io.millrace.hdfsio.local.LocalFileSystems.fast;
import static io.millrace.hdfsio.local.LocalFileSystems.outcome;
import static io.millrace.hdfsio.local.LocalFileSystems.read;
import static io.millrace.hdfsio.local.LocalFileSystems.stock;
import static io.millrace.hdfsio.local.LocalFileSystems.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.settings.Settings;
import java.io.EOFException;
import java.io.IOError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class LocalStreamsTest {
  private static final String CHUNK_KEY = "file.bytes-per-checksum";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private java.nio.file.Path file(String name) {
    return folder.getRoot().toPath().resolve(name);
  }

  private Path path(String name) {
    return new Path(file(name).toString());
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  private static int anySize(Random random) {
    return random.nextInt(1 << random.nextInt(20));
  }

  private static List<Object> writeAtRandom(FileSystem fs, Path path, int seed) throws IOException {
    Random random = new Random(seed);
    List<Object> positions = new ArrayList<>();
    FSDataOutputStream out = fs.create(path);
    for (int i = 0; i < seed * 5; i++) {
      switch (random.nextInt(6)) {
        case 0 -> out.write(i);
        case 1 -> out.writeInt(i);
        case 2 -> out.writeUTF("é" + i);
        case 3 -> out.hsync();
        default -> out.write(noise(anySize(random)));
      }
      positions.add(out.getPos() + " " + out.size());
    }
    out.close();
    out.close();
    assertThatThrownBy(() -> out.write(new byte[1])).isInstanceOf(ClosedChannelException.class);
    return positions;
  }

  @Test
  public void writesTheDataAndChecksumsThatHadoopWrites() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      String chunk = List.of("512", "7", "512", "200000").get(seed % 4);
      assertThat(writeAtRandom(fast(CHUNK_KEY, chunk), path("fast"), seed))
          .isEqualTo(writeAtRandom(stock(CHUNK_KEY, chunk), path("stock"), seed));
      assertThat(Files.mismatch(file("fast"), file("stock"))).isEqualTo(-1);
      assertThat(Files.mismatch(file(".fast.crc"), file(".stock.crc"))).isEqualTo(-1);
    }
  }

  private static List<Object> readAtRandom(FileSystem fs, Path path, int seed) throws IOException {
    Random random = new Random(seed);
    int length = (int) fs.getFileStatus(path).getLen();
    List<Object> results = new ArrayList<>();
    try (FSDataInputStream in = fs.open(path)) {
      for (int i = 0; i < 120; i++) {
        byte[] target = new byte[anySize(random) + 1];
        int offset = random.nextInt(target.length + 1) / 8;
        int at = random.nextInt(length + 8) - 1;
        Callable<Object> step =
            switch (random.nextInt(8)) {
              case 0 -> in::read;
              case 1 -> in::readInt;
              case 2 -> () -> in.read(target, 0, 0);
              case 3 -> () -> in.skip(target.length);
              case 4 -> () -> in.read(at, target, offset, target.length - offset);
              case 5 ->
                  () -> {
                    in.seek(at);
                    return "sought";
                  };
              default -> () -> in.read(target, offset, target.length - offset);
            };
        results.add(outcome(step) + " " + in.getPos() + " " + ByteBuffer.wrap(target).hashCode());
      }
    }
    return results;
  }

  @Test
  public void readsAndSeeksAsHadoopDoes() throws IOException {
    int[] lengths = {0, 1, 511, 512, 513, 4096, 70_000, 700_001};
    for (int seed = 0; seed < 24; seed++) {
      LocalFileSystem writer = stock(CHUNK_KEY, seed < 8 ? "100" : "512");
      Path path =
          write(seed < 16 ? writer : writer.getRaw(), path("f" + seed), noise(lengths[seed % 8]));
      List<Object> expected = readAtRandom(stock(), path, seed);
      assertThat(readAtRandom(fast(), path, seed)).as("seed %d", seed).isEqualTo(expected);
      assertThat(readAtRandom(fast(Settings.FAST_PATHS.key(), "false"), path, seed))
          .isEqualTo(expected);
    }
  }

  @Test
  public void allThatIsLeftIsAvailableAlsoWhenTheFileGrows() throws IOException {
    try (FSDataInputStream in = fast().open(write(fast().getRaw(), path("f"), noise(10_000)))) {
      in.seek(9000);
      assertThat(in.available()).isEqualTo(1000);
      assertThat(in.readAllBytes()).hasSize(1000);
      Files.write(file("f"), new byte[] {4, 5}, StandardOpenOption.APPEND);
      assertThat(in.available()).isEqualTo(2);
      assertThat(in.readAllBytes()).containsExactly(4, 5);
    }
  }

  @Test
  public void vectoredReadsLeaveThePositionAlone() throws Exception {
    byte[] content = noise(300_000);
    try (FSDataInputStream in = fast().open(write(fast(), path("f"), content))) {
      List<FileRange> ranges =
          List.of(FileRange.createFileRange(150_001, 149_999), FileRange.createFileRange(3, 700));
      in.readVectored(ranges, ByteBuffer::allocateDirect, buffer -> {});
      for (FileRange range : ranges) {
        assertThat(range.getData().get())
            .isEqualTo(ByteBuffer.wrap(content, (int) range.getOffset(), range.getLength()));
      }
      assertThat(in.getPos()).isZero();
      assertThatThrownBy(
              () ->
                  in.readVectored(
                      List.of(FileRange.createFileRange(299_999, 2)), ByteBuffer::allocate))
          .isInstanceOf(EOFException.class);
    }
  }

  /** How far small reads get, and how they end. */
  private static String readUntilFailure(FileSystem fs, Path path) throws IOException {
    int count = 0;
    try (InputStream in = fs.open(path)) {
      while (in.read() >= 0) {
        count++;
      }
      return count + " then the end";
    } catch (ChecksumException e) {
      return count + " then an error at " + e.getPos();
    }
  }

  @Test
  public void damageShowsWhereItDoesInHadoop() throws IOException {
    Random random = new Random(5);
    for (int round = 0; round < 120; round++) {
      Path path = write(fast(), path("f"), noise(1 + random.nextInt(20_000)));
      java.nio.file.Path victim = file(round % 2 == 0 ? "f" : ".f.crc");
      byte[] bytes = Files.readAllBytes(victim);
      int at = random.nextInt(bytes.length);
      if (round % 3 == 0) {
        bytes = Arrays.copyOf(bytes, round % 2 == 0 ? 2 * at : at);
      } else {
        // Spares the chunk size, which would size the buffers of both readers.
        bytes[at >= 4 && at < 8 ? 0 : at] ^= 1;
      }
      Files.write(victim, bytes);
      assertThat(readUntilFailure(fast(), path))
          .as("round %d", round)
          .isEqualTo(readUntilFailure(stock(), path));
    }
  }

  @Test
  public void aStaleChecksumFileIsNamedAndTheInputStays() throws IOException {
    byte[] content = noise(5000);
    Path path = write(fast(), path("input"), content);
    content[1500]++;
    Files.write(file("input"), content);
    for (String fastPaths : List.of("true", "false")) {
      LocalFileSystem fs = fast(Settings.FAST_PATHS.key(), fastPaths);
      assertThatThrownBy(() -> read(fs, path))
          .isInstanceOf(ChecksumException.class)
          .hasMessageContainingAll(
              file("input") + " at 1024", file(".input.crc").toString(), "deleting");
      try (FSDataInputStream in = fs.open(path)) {
        assertThatThrownBy(() -> in.readFully(1000, new byte[100]))
            .hasMessageContaining(".input.crc");
        assertThat(in.seekToNewSource(1024)).isFalse();
      }
      fs.setVerifyChecksum(false);
      assertThat(read(fs, path)).isEqualTo(content);
    }
  }

  @Test
  public void aFailedWriteNamesTheFileEvenThroughAPrintWriter() throws IOException {
    NioFileSystem raw = (NioFileSystem) fast().getRaw();
    OutputStream data = raw.create(file("part").toFile(), null);
    // The system refuses to write to a closed file as it does to a full disk.
    data.close();
    OutputStream summed =
        new SummedOutput(
            data, OutputStream.nullOutputStream(), 512, raw.statistics(), new AtomicInteger());
    PrintWriter out = new PrintWriter(summed, false, UTF_8);
    out.print("lost");
    assertThatThrownBy(out::close)
        .isInstanceOf(IOError.class)
        .hasMessageContaining("Cannot write " + file("part"));
  }

  @Test
  public void countsTheBytesOfDataAndChecksumsForTheThread() throws IOException {
    FastLocalFileSystem fs = fast();
    FileSystem.Statistics.StatisticsData counts =
        ((NioFileSystem) fs.getRaw()).statistics().getThreadStatistics();
    long written = counts.getBytesWritten();
    long read = counts.getBytesRead();
    read(fs, write(fs, path("f"), noise(1_000_000)));
    long both = Files.size(file("f")) + Files.size(file(".f.crc"));
    assertThat(counts.getBytesWritten() - written).isEqualTo(both);
    assertThat(counts.getBytesRead() - read).isEqualTo(both);
  }

  @Test
  public void anInterruptClosesNothing() throws IOException {
    LocalFileSystem fs = fast();
    byte[] tail = new byte[1];
    Thread.currentThread().interrupt();
    try (FSDataInputStream in = fs.open(write(fs, path("f"), new byte[] {1, 2, 3}))) {
      in.readFully(2, tail);
      in.seek(1);
      assertThat(in.read() + tail[0]).isEqualTo(5);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  public void writesOfSeveralThreadsDoNotMix() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (FSDataOutputStream out = fast().create(path("f"))) {
      List<Callable<Void>> writers = new ArrayList<>();
      for (String letter : List.of("a", "b", "c", "d")) {
        byte[] line = (letter.repeat(999) + "\n").getBytes(UTF_8);
        writers.add(
            () -> {
              for (int i = 0; i < 2000; i++) {
                out.write(line);
              }
              return null;
            });
      }
      for (Future<Void> writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }
    List<String> lines = new String(read(stock(), path("f")), UTF_8).lines().toList();
    assertThat(lines.size()).isEqualTo(8000);
    assertThat(new HashSet<>(lines)).hasSize(4);
  }
}
