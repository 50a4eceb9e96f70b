package io.millrace.examples;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringTokenizer;

/**
 * Where two columns are in a text file.
 *
 * @param start the offset of the first line after any titles and header
 * @param separator a space stands for any run of white space
 * @param width how many fields a row has
 */
record TableLayout(long start, char separator, int width, int first, int second) {
  private static final String SEPARATORS = "\t;,|";

  /** Such as #N/A or #DIV/0!, which starts a bad row and no comment. */
  private static final Pattern SPREADSHEET_ERROR = Pattern.compile("^[\\s\"]*#(N/A|[A-Z/0]+[!?])");

  /** The layout that a line gives if it names both columns, in any order and among others. */
  static Optional<TableLayout> ofHeader(
      String line, long end, String firstName, String secondName) {
    char separator = separatorOf(line);
    List<String> names = split(line.toLowerCase(Locale.ROOT), separator);
    int first = names.indexOf(firstName);
    int second = names.indexOf(secondName);
    return first < 0 || second < 0
        ? Optional.empty()
        : Optional.of(new TableLayout(end, separator, names.size(), first, second));
  }

  /** The layout of a file that has just the two columns, from its first row. */
  static TableLayout ofRow(String line, long start) {
    return new TableLayout(start, separatorOf(line), 2, 0, 1);
  }

  /** Whether the line is a comment, or has nothing but white space and separators. */
  static boolean isBlank(String line) {
    for (int i = 0; i < line.length(); i++) {
      char letter = line.charAt(i);
      if (!Character.isWhitespace(letter) && letter != '"' && SEPARATORS.indexOf(letter) < 0) {
        return letter == '%' || (letter == '#' && !SPREADSHEET_ERROR.matcher(line).find());
      }
    }
    return true;
  }

  /** Whether the line starts with a digit, or has two fields and a digit anywhere. */
  static boolean looksLikeRow(String line) {
    return line.matches("(?s)[\\s\"+-]*[0-9].*")
        || (split(line, separatorOf(line)).size() == 2 && line.matches("(?s).*[0-9].*"));
  }

  List<String> fields(String line) throws BadRowException {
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
