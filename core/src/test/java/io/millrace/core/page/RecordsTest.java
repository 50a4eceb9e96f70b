package io.millrace.core.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.Test;

public class RecordsTest {
  private static final int[] LENGTHS = {0, 1, 7, 8, 17, 127, 128, 16_383, 16_384, 1 << 21};

  @Test
  public void lengthsOfEveryWidthComeBackAndFillExactlyTheirSize() {
    byte[] source = new byte[1 + (1 << 22)];
    new Random(1).nextBytes(source);
    for (int keyLength : LENGTHS) {
      for (int valueLength : LENGTHS) {
        byte[] page = new byte[3 + Records.size(keyLength, valueLength)];
        int end = Records.write(page, 3, source, 1, keyLength, valueLength);

        assertThat(end).isEqualTo(page.length);
        assertThat(Records.keyLength(page, 3)).isEqualTo(keyLength);
        assertThat(Records.valueLength(page, 3)).isEqualTo(valueLength);
        int key = Records.keyOffset(page, 3);
        assertThat(Arrays.mismatch(page, key, end, source, 1, 1 + keyLength + valueLength))
            .isNegative();
      }
    }
  }
}
