package io.millrace.core.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class PageFramesTest {
  private static final PageOrigin ORIGIN = new PageOrigin(1, 2, 3, 4);

  private final Random random = new Random(1);

  @Test
  public void pagesComeBackAsWrittenWhetherOrNotTheyCompress() throws IOException {
    PageFrames writer = new PageFrames(true);
    PageFrames reader = new PageFrames(false);
    for (int i = 0; i < 100; i++) {
      Page page = page(random.nextInt(2 << random.nextInt(19)), i % 20 == 19 ? 256 : 1);
      Page read = read(reader, frame(writer, page), ORIGIN);
      assertThat(Arrays.equals(read.bytes(), 0, read.length(), page.bytes(), 0, page.length()))
          .isTrue();
      assertThat(read.records()).isEqualTo(page.records());
      assertThat(read.startsRun()).isEqualTo(page.startsRun());
    }
  }

  @Test
  public void onlyPagesThatShrinkAreCompressed() throws IOException {
    assertThat(frame(new PageFrames(true), page(1000, 1))).hasSizeLessThan(200);
    assertThat(frame(new PageFrames(true), page(1000, 256))).hasSize(PageFrames.HEADER_SIZE + 1000);
  }

  @Test
  public void everyFlippedBitAndEveryTruncationIsNoticed() throws IOException {
    for (int alphabet : List.of(1, 256)) {
      byte[] frame = frame(new PageFrames(true), page(100, alphabet));
      for (int bit = 0; bit < 8 * frame.length; bit++) {
        byte[] damaged = frame.clone();
        damaged[bit / 8] ^= (byte) (1 << (bit % 8));
        assertRefused(damaged, ORIGIN);
        assertRefused(Arrays.copyOf(frame, bit / 8), ORIGIN);
      }
    }
  }

  @Test
  public void aPageOfAnotherOriginIsRefused() throws IOException {
    byte[] frame = frame(new PageFrames(false), page(10, 256));
    assertRefused(frame, new PageOrigin(0, 2, 3, 4));
    assertRefused(frame, new PageOrigin(1, 0, 3, 4));
    assertRefused(frame, new PageOrigin(1, 2, 0, 4));
    assertRefused(frame, new PageOrigin(1, 2, 3, 0));
  }

  private Page page(int length, int alphabet) {
    byte[] bytes = new byte[length + 5];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(alphabet);
    }
    return new Page(bytes, length, random.nextInt(1000), random.nextBoolean());
  }

  private static void assertRefused(byte[] frame, PageOrigin expected) {
    assertThatIOException().isThrownBy(() -> read(new PageFrames(false), frame, expected));
  }

  private static byte[] frame(PageFrames frames, Page page) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    assertThat(frames.write(out, ORIGIN, page)).isEqualTo(out.size());
    return out.toByteArray();
  }

  private static Page read(PageFrames frames, byte[] frame, PageOrigin origin) throws IOException {
    return frames.read(
        new DataInputStream(new ByteArrayInputStream(frame)), origin, size -> new byte[size + 3]);
  }
}
