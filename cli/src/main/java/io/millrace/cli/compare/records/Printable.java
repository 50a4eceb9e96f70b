package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Makes a job's data safe to show on one line of a terminal. */
public final class Printable {
  private static final int LONGEST = 240;
  private static final int LEAD = 40;

  private Printable() {}

  public static String of(String text) {
    StringBuilder shown = new StringBuilder();
    text.codePoints().limit(LONGEST).forEach(c -> shown.append(escaped(c)));
    return shown + (text.codePointCount(0, text.length()) > LONGEST ? "..." : "");
  }

  /** Shows bytes, one to a char, so that the place where they depart from others is in view. */
  static String ofBytes(String bytes, String others) {
    int departure = Arrays.mismatch(bytes.toCharArray(), others.toCharArray());
    String part =
        departure < LONGEST - LEAD
            ? bytes
            : bytes.substring(0, LEAD) + "..." + bytes.substring(departure - LEAD);
    String decoded = new String(part.getBytes(ISO_8859_1), UTF_8);
    boolean isUtf8 = Arrays.equals(decoded.getBytes(UTF_8), part.getBytes(ISO_8859_1));
    return of(isUtf8 ? decoded : part);
  }

  private static String escaped(int c) {
    return switch (c) {
      case '\t' -> "\\t";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\\' -> "\\\\";
      default ->
          switch (Character.getType(c)) {
            case Character.CONTROL -> String.format("\\x%02x", c);
            case Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                String.format("\\u%04x", c);
            default -> Character.toString(c);
          };
    };
  }
}
