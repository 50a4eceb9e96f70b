package io.millrace.cli.compare.records;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes what another order of a key's values does to the text of a record. */
final class Likeness {
  private static final double DOUBLE_TOLERANCE = 1e-9;
  private static final double FLOAT_TOLERANCE = 1e-5;
  private static final Pattern DECIMAL =
      Pattern.compile("(?<![\\w.])-?\\d++\\.\\d++([eE][-+]?\\d++)?(?![\\w.])");

  /** A run of anything but separators, or one separator. */
  private static final Pattern TOKEN = Pattern.compile("(?s)[^\\s\\x01-\\x03,;|\\[\\](){}\"]++|.");

  private Likeness() {}

  /** Equal for records that differ only in their decimals, or in the order of the value's parts. */
  static String outline(Row row) {
    return masked(row.key()) + masked(inStandardOrder(row.value()));
  }

  /** The value's tokens, sorted and set apart. */
  static String inStandardOrder(String value) {
    List<String> tokens = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(value); token.find(); ) {
      tokens.add(token.group());
    }
    Collections.sort(tokens);
    return " " + String.join(" ", tokens);
  }

  /** Whether the texts are equal, but for the last digits of floating-point numbers. */
  static boolean differInRoundingAtMost(String a, String b) {
    if (!masked(a).equals(masked(b))) {
      return false;
    }
    Matcher first = DECIMAL.matcher(a);
    Matcher second = DECIMAL.matcher(b);
    while (first.find()) {
      if (!second.find() || !areClose(first.group(), second.group())) {
        return false;
      }
    }
    return !second.find();
  }

  private static String masked(String text) {
    return DECIMAL.matcher(text).replaceAll("0.0");
  }

  private static boolean areClose(String a, String b) {
    double x = Double.parseDouble(a);
    double y = Double.parseDouble(b);
    double tolerance = isFloat(a) && isFloat(b) ? FLOAT_TOLERANCE : DOUBLE_TOLERANCE;
    // One number spelled in two ways was not rounded.
    return a.equals(b)
        || (x != y && Math.abs(x - y) <= tolerance * Math.min(Math.abs(x), Math.abs(y)));
  }

  private static boolean isFloat(String decimal) {
    return Float.toString(Float.parseFloat(decimal)).equals(decimal);
  }
}
