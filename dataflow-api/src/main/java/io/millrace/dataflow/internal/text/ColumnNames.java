package io.millrace.dataflow.internal.text;

import java.text.Normalizer;
import java.util.Locale;

/** Decides which names of columns and components mean the same. */
public final class ColumnNames {
  private ColumnNames() {}

  /**
   * Keeps letters and digits, in lower case, so that {@code Order Date}, {@code order_date} and
   * {@code orderDate} are one.
   */
  public static String normalize(String name) {
    // By way of upper case, so that STRASSE meets its spelling with a sharp s.
    String folded = composed(name).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    StringBuilder kept = new StringBuilder(folded.length());
    for (int i = 0; i < folded.length(); ) {
      int c = folded.codePointAt(i);
      if (Character.isLetterOrDigit(c)) {
        kept.appendCodePoint(c);
      }
      i += Character.charCount(c);
    }
    return kept.isEmpty() ? name.strip() : kept.toString();
  }

  private static String composed(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (name.charAt(i) >= 0x80) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC);
      }
    }
    return name;
  }
}
