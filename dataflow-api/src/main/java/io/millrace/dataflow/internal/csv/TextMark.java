package io.millrace.dataflow.internal.csv;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a spreadsheet from running text as a formula, reversibly.
 *
 * <p>The usual guard is an apostrophe, but to remove that would alter other programs' files. Ours
 * adds a no-break space, which makes it a signature. Standing alone, the mark is a null, in a row
 * that would otherwise be empty.
 */
final class TextMark {
  static final String MARK = "'\u00a0";

  private TextMark() {}

  /** Only these can hold arbitrary text; Base64 may start with a plus. */
  static boolean appliesTo(Class<?> type) {
    return type == String.class || type == byte[].class;
  }

  static String add(String text) {
    return needsMark(text) ? MARK + text : text;
  }

  static @Nullable String remove(String text) {
    if (!text.startsWith(MARK)) {
      return text;
    }
    String rest = text.substring(MARK.length());
    return rest.isEmpty() ? null : needsMark(rest) ? rest : text;
  }

  private static boolean needsMark(String text) {
    int first = 0;
    while (first < text.length() && text.charAt(first) == ' ') {
      first++;
    }
    if (first >= text.length() - 1) {
      return false;
    }
    return switch (text.charAt(first)) {
      case '=', '@', '\t', '\r', '\n' -> true;
      case '+', '-' -> !isNumeral(text, first + 1);
      default -> text.startsWith(MARK);
    };
  }

  private static boolean isNumeral(String text, int start) {
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c < '0' || c > '9') && c != '.' && c != ',') {
        return false;
      }
    }
    return true;
  }
}
