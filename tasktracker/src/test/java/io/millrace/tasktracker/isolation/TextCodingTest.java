package io.millrace.tasktracker.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.hadoop.io.Text;
import org.junit.Test;

public class TextCodingTest {
  private static final char[] UNUSUAL = {0, 0xE9, 0x20AC, 0xD83D, 0xDE00, 0xFFFD};

  private final Random random = new Random(11);

  @Test
  public void setLeavesTheStateThatHadoopLeaves() {
    Text ours = new Text();
    Text hadoops = new Text();
    for (int round = 0; round < 20_000; round++) {
      StringBuilder string = new StringBuilder();
      int rarity = 1 + random.nextInt(60);
      for (int i = random.nextInt(70); i > 0; i--) {
        string.append(
            random.nextInt(rarity) == 0
                ? UNUSUAL[random.nextInt(UNUSUAL.length)]
                : (char) ('a' + random.nextInt(26)));
      }
      byte[] earlier = ours.getBytes();
      TextCoding.set(ours, string.toString());
      hadoops.set(string.toString());

      assertThat(ours.getBytes()).isEqualTo(hadoops.getBytes()).isNotSameAs(earlier);
      assertThat(ours.getLength()).isEqualTo(hadoops.getLength());
      assertThat(ours.getTextLength()).isEqualTo(hadoops.getTextLength());
    }
  }

  @Test
  public void toStringDecodesAnyBytesAsHadoopDoes() {
    for (int round = 0; round < 20_000; round++) {
      byte[] bytes = new byte[random.nextInt(8)];
      random.nextBytes(bytes);
      Text text = new Text("a longer value that leaves stale bytes behind");
      text.set(bytes, 0, bytes.length);

      assertThat(TextCoding.toString(text)).isEqualTo(text.toString());
    }
  }

  @Test
  public void aSubclassKeepsItsOverrides() {
    Text doubling =
        new Text() {
          @Override
          public void set(String string) {
            super.set(string + string);
          }

          @Override
          public String toString() {
            return "<" + super.toString() + ">";
          }
        };
    TextCoding.set(doubling, "ab");

    assertThat(TextCoding.toString(doubling)).isEqualTo("<abab>");
  }
}
