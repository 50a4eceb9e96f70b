package io.millrace.core.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.Test;

public class ByteSourceTest {
  private static <T extends InputStream & DataInput> List<Object> readAtRandom(T in, long seed)
      throws IOException {
    Random random = new Random(seed);
    List<Object> results = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      byte[] target = new byte[1 + random.nextInt(6)];
      try {
        results.add(
            switch (random.nextInt(16)) {
              case 0 -> in.read();
              case 1 -> in.read(target, 0, target.length);
              case 2 -> in.readBoolean();
              case 3 -> in.readByte();
              case 4 -> in.readUnsignedByte();
              case 5 -> in.readShort();
              case 6 -> in.readUnsignedShort();
              case 7 -> in.readChar();
              case 8 -> in.readInt();
              case 9 -> in.readLong();
              case 10 -> in.readFloat();
              case 11 -> in.readDouble();
              case 12 -> in.skipBytes(target.length - 2);
              case 13 -> in.readLine();
              case 14 -> in.available();
              default -> {
                in.readFully(target);
                yield "full";
              }
            });
        results.add(Arrays.toString(target));
      } catch (EOFException e) {
        results.add("end");
      }
    }
    return results;
  }

  @Test
  public void readsARangeAsADataInputStreamDoes() throws IOException {
    ByteSource source = new ByteSource();
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(-seed);
      byte[] bytes = new byte[140];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] =
            (byte) (random.nextInt(4) == 0 ? "\r\n".charAt(random.nextInt(2)) : random.nextInt());
      }
      int offset = random.nextInt(20);
      int length = random.nextInt(120);
      source.point(bytes, offset, length);
      assertThat(readAtRandom(source, seed))
          .as("seed %d", seed)
          .isEqualTo(
              readAtRandom(
                  new DataInputStream(new ByteArrayInputStream(bytes, offset, length)), seed));
    }
  }

  @Test
  public void resetReturnsToTheMarkOrTheStartOfTheRange() throws IOException {
    ByteSource source = new ByteSource();
    source.point(new byte[] {9, 0, 2, 'h', 'i', 7}, 1, 5);
    assertThat(source.readUTF()).isEqualTo("hi");
    source.reset();
    assertThat(source.readShort()).isEqualTo((short) 2);
    source.mark(0);
    assertThat(source.skip(100)).isEqualTo(3);
    source.reset();
    assertThat(source.read()).isEqualTo('h');
  }
}
