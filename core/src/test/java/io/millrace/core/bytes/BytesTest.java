package io.millrace.core.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.Test;

public class BytesTest {
  @Test
  public void numbersMatchAByteBufferAtEveryOffset() {
    Random random = new Random(1);
    byte[] bytes = new byte[24];
    ByteBuffer oracle = ByteBuffer.wrap(bytes);
    for (int offset = 0; offset <= 16; offset++) {
      long number = random.nextLong();
      Bytes.putLong(bytes, offset, number);
      assertThat(oracle.getLong(offset)).isEqualTo(number);
      assertThat(Bytes.getLong(bytes, offset)).isEqualTo(number);
      assertThat(Bytes.getLittleEndianLong(bytes, offset)).isEqualTo(Long.reverseBytes(number));
      Bytes.putInt(bytes, offset, (int) number);
      assertThat(oracle.getInt(offset)).isEqualTo((int) number);
      assertThat(Bytes.getInt(bytes, offset)).isEqualTo((int) number);
    }
  }

  @Test
  public void leadingWordPadsEveryRangeWithZeros() {
    byte[] bytes = new byte[20];
    new Random(2).nextBytes(bytes);
    for (int from = 0; from <= bytes.length; from++) {
      for (int to = from; to <= bytes.length; to++) {
        byte[] padded = Arrays.copyOf(Arrays.copyOfRange(bytes, from, to), 8);
        assertThat(Bytes.leadingWord(bytes, from, to - from))
            .isEqualTo(ByteBuffer.wrap(padded).getLong());
      }
    }
  }
}
