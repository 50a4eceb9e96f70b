package io.millrace.hdfsio.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.core.page.Page;
import io.millrace.core.tracker.AttemptId;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ExchangeDirectoryTest {
  private static final AttemptId PRODUCER = new AttemptId("job", 0, 5, 1);
  private static final List<List<String>> PAGES =
      List.of(List.of("first", "third"), List.of(), List.of("second"));

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private Path path;
  private ExchangeDirectory directory;
  private Path file;

  @Before
  public void writePages() throws IOException {
    Configuration conf = new Configuration();
    FastLocalFileSystem.install(conf);
    path = folder.getRoot().toPath().resolve("exchange");
    directory = new ExchangeDirectory(path.toUri().toString(), conf);
    try (PageFileWriter writer = directory.create(0, PRODUCER, PAGES.size())) {
      writer.write(0, page("first"));
      writer.write(2, page("second"));
      writer.write(0, page("third"));
      writer.finish();
    }
    file = path.toFile().listFiles()[0].toPath();
  }

  @After
  public void close() throws IOException {
    directory.close();
  }

  @Test
  public void eachPartitionGetsItsOwnPagesInOrder() throws IOException {
    assertThat(readAll(PRODUCER)).isEqualTo(PAGES);
  }

  @Test
  public void theDirectoryIsPrivateAndCanBeRemoved() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .isEqualTo("rwx------");
    directory.delete();
    assertThat(path).doesNotExist();
  }

  @Test
  public void everyFlippedBitIsNoticed() throws IOException {
    byte[] intact = Files.readAllBytes(file);
    for (int bit = 0; bit < 8 * intact.length; bit++) {
      byte[] damaged = intact.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      assertRefused(damaged);
    }
  }

  @Test
  public void everyTruncationIsNoticed() throws IOException {
    byte[] intact = Files.readAllBytes(file);
    for (int length = 0; length < intact.length; length++) {
      assertRefused(Arrays.copyOf(intact, length));
    }
  }

  @Test
  public void anUnfinishedFileIsRefused() throws IOException {
    AttemptId next = new AttemptId("job", 0, 5, 2);
    try (PageFileWriter writer = directory.create(0, next, PAGES.size())) {
      writer.write(0, page("first"));
    }
    assertThatIOException().isThrownBy(() -> readAll(next)).withMessageContaining("cut short");
  }

  private void assertRefused(byte[] content) throws IOException {
    Files.write(file, content);
    assertThatIOException()
        .isThrownBy(() -> readAll(PRODUCER))
        .withMessageContaining(file.toString());
  }

  private List<List<String>> readAll(AttemptId producer) throws IOException {
    List<List<String>> partitions = new ArrayList<>();
    try (PageFileReader reader = directory.open(0, producer, 0, PAGES.size())) {
      for (int partition = 0; partition < PAGES.size(); partition++) {
        List<String> pages = new ArrayList<>();
        for (Page page; (page = reader.read(partition, pages.size(), byte[]::new)) != null; ) {
          pages.add(new String(page.bytes(), 0, page.length(), UTF_8));
          reader.close();
        }
        partitions.add(pages);
      }
    }
    return partitions;
  }

  private static Page page(String text) {
    return new Page(text.getBytes(UTF_8), text.length(), 1, true);
  }
}
