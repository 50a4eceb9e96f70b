package io.millrace.cluster.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.millrace.core.graph.Payload;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.FileUtils;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ContentTest {
  private static final int PIECE = ContentStore.PIECE_SIZE;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private ContentStore store;
  private int piecesSent;

  private final Shipment.Destination destination =
      new Shipment.Destination() {
        @Override
        public List<String> missingContent(List<String> digests) {
          return digests.stream().filter(digest -> !store.has(digest)).toList();
        }

        @Override
        public boolean writeContent(String digest, long offset, Payload piece)
            throws IOException, InterruptedException {
          piecesSent++;
          store.write(digest, offset, piece);
          return store.write(digest, offset, piece);
        }
      };

  @Before
  public void openStore() throws IOException {
    store = new ContentStore(path("store"), Long.MAX_VALUE, Duration.ZERO);
  }

  private Path path(String name) {
    return folder.getRoot().toPath().resolve(name);
  }

  private Path file(String name, int size) throws IOException {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Files.createDirectories(path(name).getParent());
    return Files.write(path(name), bytes);
  }

  private Content ship(Path entry) throws Exception {
    try (Shipment shipment = new Shipment(path(""), path("classes/home/secret"))) {
      String uri = shipment.addClassPath(List.of(entry.toString())).get(0);
      shipment.sendTo(destination);
      return Content.parse(uri);
    }
  }

  private Path fetch(ContentStore cache, Content content) throws Exception {
    cache.pin(List.of(content.digest()));
    cache.fetch(content, store::read);
    return cache.path(content);
  }

  private ContentStore cache(long capacity) throws IOException {
    return new ContentStore(path("cache"), capacity, Duration.ZERO);
  }

  @Test
  public void filesOfAnySizeAndNameArriveWholeAndTravelOnce() throws Exception {
    ContentStore cache = cache(Long.MAX_VALUE);
    for (int size : new int[] {0, 1, PIECE, 2 * PIECE + 1}) {
      Path original = file("a b#c%20:d?" + size, size);
      assertThat(fetch(cache, ship(original)))
          .hasSameBinaryContentAs(original)
          .hasFileName(original.getFileName().toString());

      piecesSent = 0;
      assertThat(fetch(cache, ship(file("renamed", size)))).hasSameBinaryContentAs(original);
      assertThat(piecesSent).isZero();
    }
  }

  @Test
  public void aDirectoryIsKnownByItsContentsAndLeavesTheSecretBehind() throws Exception {
    Path type = file("classes/a/B.class", 10);
    file("classes/home/secret", 32);
    file("classes/.git/config", 5);
    Files.createSymbolicLink(path("classes/a/loop"), path("classes"));
    Content first = ship(path("classes"));
    Path copy = fetch(cache(Long.MAX_VALUE), first);

    assertThat(FileUtils.listFiles(copy.toFile(), null, true))
        .containsExactly(copy.resolve("a/B.class").toFile());
    Files.setLastModifiedTime(type, FileTime.fromMillis(0));
    assertThat(ship(path("classes"))).isEqualTo(first);
    file("classes/a/B.class", 11);
    assertThat(ship(path("classes"))).isNotEqualTo(first);
  }

  @Test
  public void inputThatLiesOnTheClassPathIsNotShipped() throws Exception {
    file("classes/small.properties", 10);
    try (var input = new RandomAccessFile(path("classes/input.csv").toFile(), "rw")) {
      input.setLength(DirectoryArchive.MAX_RESOURCE_BYTES + 1);
    }
    Path copy = fetch(cache(Long.MAX_VALUE), ship(path("classes")));

    assertThat(copy.toFile().list()).containsExactly("small.properties");
  }

  @Test
  public void aFileThatChangesOnItsWayIsRefusedByName() throws Exception {
    try (Shipment shipment = new Shipment(path(""), path("secret"))) {
      Content content =
          Content.parse(shipment.addClassPath(List.of(file("job.jar", 5).toString())).get(0));
      file("job.jar", 6);

      assertThatIOException()
          .isThrownBy(() -> shipment.sendTo(destination))
          .withMessageContainingAll("job.jar", "changed");
      assertThat(store.has(content.digest())).isFalse();
    }
  }

  @Test
  public void aFullCacheDropsTheOldestContentThatNoJobHolds() throws Exception {
    ContentStore cache = cache(350);
    List<Content> contents = new ArrayList<>();
    for (int size = 100; size < 105; size++) {
      Content content = ship(file("file", size));
      contents.add(content);
      fetch(cache, content);
      if (size > 100) {
        cache.unpin(List.of(content.digest()));
      }
    }
    assertThat(contents)
        .map(content -> Files.exists(cache.path(content)))
        .containsExactly(true, false, false, true, true);
  }
}
