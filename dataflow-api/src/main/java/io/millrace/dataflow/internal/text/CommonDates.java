package io.millrace.dataflow.internal.text;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of dates and times that mean the same to everyone. */
final class CommonDates {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th)?";
  private static final String MONTH_NAME = "(?<month>[a-z]{3,9})";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String GAP = "[-/., ]{0,3}";

  private static final Pattern[] CERTAIN = {
    date(YEAR + "[-/.](?<month>\\d{1,2}|[a-z]{3,9})[-/.]" + DAY),
    date("(?<year>[12]\\d{3})(?<month>\\d\\d)(?<day>\\d\\d)"),
    date(DAY + "\\. ?(?<month>\\d{1,2})\\. ?" + YEAR),
    date(DAY + GAP + MONTH_NAME + GAP + YEAR),
    date(MONTH_NAME + GAP + DAY + "[-/., ]{1,3}" + YEAR)
  };
  private static final Pattern EITHER_ORDER = date("(\\d{1,2})[-/](\\d{1,2})[-/]" + YEAR);
  private static final Pattern TIME =
      Pattern.compile(
          "(?:t|,? +)?(\\d{1,2})(?::(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?|(?= ?[ap]\\.?m))"
              + "(?:[ \u202f]?([ap])\\.?m\\.?)? ?(z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?",
          Pattern.CASE_INSENSITIVE);

  private CommonDates() {}

  private static Pattern date(String regex) {
    return Pattern.compile(WEEKDAY + regex + "(?!\\d)", Pattern.CASE_INSENSITIVE);
  }

  /** Reads a date, and the time after it if there is one. */
  static Moment parse(String text) {
    for (Pattern spelling : CERTAIN) {
      Matcher date = spelling.matcher(text);
      if (date.lookingAt()) {
        return finish(date, month(date.group("month")), Integer.parseInt(date.group("day")), text);
      }
    }
    Matcher date = EITHER_ORDER.matcher(text);
    if (!date.lookingAt()) {
      throw new IllegalArgumentException(
          "not a date with a four-digit year in a known spelling; set datePattern(...)");
    }
    // Even 31/1/2024 is refused: value by value, one column could be read in both orders.
    throw new IllegalArgumentException(
        "the day or the month may come first; set datePattern(\"d/M/yyyy\") or datePattern(\"M/d/yyyy\")"
            .replace('/', text.charAt(date.end(1))));
  }

  private static Moment finish(Matcher date, int month, int day, String text) {
    int year = Integer.parseInt(date.group("year"));
    return withTime(LocalDate.of(year, month, day), text.substring(date.end()));
  }

  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    throw new DateTimeException(text + " is not the English name of a month");
  }

  /** Adds a time of day and its offset, unless the text is empty. */
  static Moment withTime(@Nullable LocalDate date, String text) {
    if (text.isEmpty()) {
      return new Moment(date, null, null);
    }
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw new IllegalArgumentException(
          "'" + text.strip() + "' is not a time such as 14:30, 2:30 PM or 14:30:00+01:00");
    }
    int hour = number(time.group(1));
    String half = time.group(5);
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("there is no hour " + hour + " on a twelve-hour clock");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    int nanos = time.group(4) == null ? 0 : number((time.group(4) + "00000000").substring(0, 9));
    LocalTime clock = LocalTime.of(hour, number(time.group(2)), number(time.group(3)), nanos);
    return new Moment(date, clock, offset(time.group(6)));
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static @Nullable ZoneId offset(@Nullable String text) {
    if (text == null) {
      return null;
    }
    return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
  }
}
