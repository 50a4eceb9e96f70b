package io.millrace.tasktracker.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.apache.hadoop.io.Text;

/**
 * Twins of the two methods of {@link Text} on which jobs over text spend most. Hadoop's go through
 * a thread's charset coder and three copies. These leave the same state, down to the length of the
 * backing array, and hand anything unusual to Hadoop. Public only so that job classes can call it.
 */
public final class TextCoding {
  /** What the JDK's encoder allocates for each character. */
  private static final float ENCODER_ESTIMATE = UTF_8.newEncoder().averageBytesPerChar();

  private static final char REPLACEMENT = 0xFFFD;
  private static final VarHandle BYTES = field("bytes", byte[].class);
  private static final VarHandle LENGTH = field("length", int.class);
  private static final VarHandle TEXT_LENGTH = field("textLength", int.class);

  private TextCoding() {}

  public static void set(Text text, String string) {
    if (text.getClass() == Text.class) {
      byte[] encoded = string.getBytes(UTF_8);
      int capacity = (int) (string.length() * ENCODER_ESTIMATE);
      if (encoded.length <= capacity) {
        BYTES.set(text, encoded.length == capacity ? encoded : Arrays.copyOf(encoded, capacity));
        LENGTH.set(text, encoded.length);
        TEXT_LENGTH.set(text, string.length());
        return;
      }
    }
    text.set(string);
  }

  public static String toString(Text text) {
    if (text.getClass() == Text.class) {
      String decoded = new String(text.getBytes(), 0, text.getLength(), UTF_8);
      if (decoded.indexOf(REPLACEMENT) < 0) {
        return decoded;
      }
    }
    return text.toString();
  }

  private static VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(Text.class, MethodHandles.lookup())
          .findVarHandle(Text.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(
          "This Hadoop's Text has no field " + name + "; set millrace.fastpaths=false", e);
    }
  }
}
