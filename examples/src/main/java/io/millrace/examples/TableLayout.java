package io.millrace.examples;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringTokenizer;
import org.jspecify.annotations.Nullable;

/**
 * Where two columns are in a text file, the first of which holds numbers. Fields are separated by
 * tabs, semicolons, commas, bars or spaces, and may be quoted. A header that names both columns
 * says where they are; without one they must be the only two. Titles, blank lines and comments are
 * skipped.
 *
 * @param linesAbove how many lines at the top are titles and header
 * @param separator a space stands for any run of white space
 * @param width how many fields a row has
 */
record TableLayout(int linesAbove, char separator, int width, int first, int second)
    implements Serializable {
  static final TableLayout PLAIN = new TableLayout(0, ' ', 2, 0, 1);

  private static final int MAX_TITLES = 5;
  private static final String SEPARATORS = "\t;,|";

  /** Such as #N/A or #DIV/0!, which starts a bad row and no comment. */
  private static final Pattern SPREADSHEET_ERROR = Pattern.compile("^[\\s\"]*#(N/A|[A-Z/0]+[!?])");

  /** Reads as many of a file's lines as it takes. They end with null. */
  static TableLayout find(IOSupplier<@Nullable String> top, String firstName, String secondName)
      throws IOException {
    int titles = 0;
    String line;
    for (int above = 0; titles <= MAX_TITLES && (line = top.get()) != null; above++) {
      if (isBlank(line)) {
        continue;
      }
      char separator = separatorOf(line);
      List<String> names = split(line.toLowerCase(Locale.ROOT), separator);
      int first = names.indexOf(firstName);
      int second = names.indexOf(secondName);
      if (first >= 0 && second >= 0) {
        return new TableLayout(above + 1, separator, names.size(), first, second);
      }
      // A row may be bad, but must not pass for a title.
      if (looksLikeRow(line)) {
        return new TableLayout(above, separator, 2, 0, 1);
      }
      titles++;
    }
    return PLAIN;
  }

  static long wholeNumber(String field) throws BadRowException {
    try {
      return Long.parseLong(field);
    } catch (NumberFormatException e) {
      throw new BadRowException("\"" + field + "\" is not a whole number");
    }
  }

  /** Whether the line is a comment, or has nothing but white space and separators. */
  private static boolean isBlank(String line) {
    for (int i = 0; i < line.length(); i++) {
      char letter = line.charAt(i);
      if (!Character.isWhitespace(letter) && letter != '"' && SEPARATORS.indexOf(letter) < 0) {
        return letter == '%' || (letter == '#' && !SPREADSHEET_ERROR.matcher(line).find());
      }
    }
    return true;
  }

  /** Whether the line starts with a digit, or has two fields and a digit anywhere. */
  private static boolean looksLikeRow(String line) {
    return line.matches("(?s)[\\s\"+-]*[0-9].*")
        || (split(line, separatorOf(line)).size() == 2 && line.matches("(?s).*[0-9].*"));
  }

  /** The fields of a row, or none for a blank line or a comment. */
  List<String> fields(String line) throws BadRowException {
    if (line.indexOf('\uFFFD') >= 0 || line.indexOf(0) >= 0) {
      throw new BadRowException("this is not UTF-8 text; save the file in that encoding");
    }
    if (isBlank(line)) {
      return List.of();
    }
    List<String> fields = split(line, separator);
    if (fields.size() != width) {
      throw new BadRowException(
          "expected " + width + " fields, but found " + fields.size() + " in \"" + line + "\"");
    }
    if (fields.get(first).isEmpty() || fields.get(second).isEmpty()) {
      throw new BadRowException("a field is empty in \"" + line + "\"");
    }
    return fields;
  }

  private static char separatorOf(String line) {
    String unquoted = line.strip().replaceAll("\"[^\"]*\"", "");
    return (char) SEPARATORS.chars().filter(c -> unquoted.indexOf(c) >= 0).findFirst().orElse(' ');
  }

  private static List<String> split(String line, char separator) {
    List<String> fields = new ArrayList<>();
    if (line.indexOf('"') >= 0) {
      StringTokenizer quoted = StringTokenizer.getCSVInstance(line).setDelimiterChar(separator);
      fields.addAll(quoted.setIgnoreEmptyTokens(separator == ' ').getTokenList());
    } else {
      Collections.addAll(
          fields,
          separator == ' '
              ? StringUtils.split(line)
              : StringUtils.splitPreserveAllTokens(line, separator));
    }
    fields.replaceAll(String::strip);
    return fields;
  }
}
