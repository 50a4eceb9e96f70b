package io.millrace.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.Test;

public class ByteSinkTest {
  private static void writeAtRandom(DataOutput out, long seed) throws IOException {
    Random random = new Random(seed);
    for (int i = 0; i < 500; i++) {
      String text = "a\0é€\uD83D\uDE00" + random.nextInt();
      switch (random.nextInt(13)) {
        case 0 -> out.write(random.nextInt());
        case 1 -> out.write(text.getBytes(UTF_8), 2, 7);
        case 2 -> out.writeBoolean(random.nextBoolean());
        case 3 -> out.writeByte(random.nextInt());
        case 4 -> out.writeShort(random.nextInt());
        case 5 -> out.writeChar(random.nextInt());
        case 6 -> out.writeInt(random.nextInt());
        case 7 -> out.writeLong(random.nextLong());
        case 8 -> out.writeFloat(Float.intBitsToFloat(random.nextInt() | 0x7f000000));
        case 9 -> out.writeDouble(Double.longBitsToDouble(random.nextLong()));
        case 10 -> out.writeBytes(text);
        case 11 -> out.writeChars(text);
        default -> out.writeUTF(text);
      }
    }
  }

  @Test
  public void holdsWhatADataOutputStreamWrites() throws IOException {
    for (int seed = 0; seed < 20; seed++) {
      ByteArrayOutputStream expected = new ByteArrayOutputStream();
      writeAtRandom(new DataOutputStream(expected), seed);
      ByteSink sink = new ByteSink(seed);
      writeAtRandom(sink, seed);
      assertThat(Arrays.copyOf(sink.array(), sink.length())).isEqualTo(expected.toByteArray());
    }
  }

  @Test
  public void claimsBytesAfterThoseThatTruncationKept() {
    ByteSink sink = new ByteSink(0);
    sink.write(new byte[] {1, 2, 3});
    sink.truncate(2);
    assertThat(sink.claim(1000)).isEqualTo(2);
    assertThat(sink.length()).isEqualTo(1002);
    assertThat(sink.array()).startsWith(1, 2);
  }

  @Test
  public void refusesToOutgrowAnArray() {
    ByteSink sink = new ByteSink(1);
    sink.write(1);
    assertThatThrownBy(() -> sink.claim(Integer.MAX_VALUE)).hasMessageContaining("2 GB");
  }
}
