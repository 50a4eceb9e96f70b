package io.millrace.dataflow.internal.text;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A user's {@link DateTimeFormatter} pattern: in English, and refusing impossible dates. */
final class DatePattern {
  private static final ZonedDateTime SAMPLE =
      ZonedDateTime.of(2024, 3, 17, 15, 0, 0, 0, ZoneOffset.UTC);

  private final String pattern;
  private final DateTimeFormatter exact;

  /** Also takes 1/3/2024 for dd/MM/yyyy. */
  private final DateTimeFormatter unpadded;

  DatePattern(String pattern) {
    this.pattern = pattern;
    exact = compile(pattern);
    unpadded = compile(pattern.replaceAll("(?<![a-zA-Z])([dMHh])\\1(?![a-zA-Z])", "$1"));
  }

  private static DateTimeFormatter compile(String pattern) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendPattern(pattern)
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  /** Catches the usual slips, such as YYYY, DD, mm for the month, or hh without AM and PM. */
  void check() {
    String problem =
        "it does not give a whole date and time: yyyy is the year, MM the month, dd the day,"
            + " HH the hour and mm the minute";
    String letters = pattern.replaceAll("'[^']*'", "");
    try {
      TemporalAccessor parsed = exact.parse(exact.format(SAMPLE));
      boolean showsTime = !exact.format(SAMPLE).equals(exact.format(SAMPLE.plusMinutes(61)));
      if (!SAMPLE.toLocalDate().equals(parsed.query(TemporalQueries.localDate()))
          || showsTime != hasTime()
          || (letters.contains("D") && letters.contains("M"))) {
        throw new IllegalArgumentException(problem);
      }
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }

  boolean hasTime() {
    return exact.parse(exact.format(SAMPLE)).query(TemporalQueries.localTime()) != null;
  }

  String format(TemporalAccessor value) {
    return exact.format(value);
  }

  /** Returns null if the text has another shape. A time may follow a pattern that has none. */
  @Nullable Moment parse(String text) {
    DateTimeFormatter fitting = fits(exact, text) ? exact : unpadded;
    if (!fits(fitting, text)) {
      return null;
    }
    ParsePosition position = new ParsePosition(0);
    TemporalAccessor parsed = fitting.parse(text, position);
    String rest = text.substring(position.getIndex());
    LocalDate date = parsed.query(TemporalQueries.localDate());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    ZoneId zone = parsed.query(TemporalQueries.zone());
    if (time == null && zone == null) {
      return CommonDates.withTime(date, rest);
    }
    return rest.isEmpty() ? new Moment(date, time, zone) : null;
  }

  private static boolean fits(DateTimeFormatter formatter, String text) {
    ParsePosition position = new ParsePosition(0);
    if (formatter.parseUnresolved(text, position) == null) {
      return false;
    }
    int end = position.getIndex();
    return end == text.length() || !Character.isDigit(text.charAt(end));
  }

  @Override
  public String toString() {
    return pattern;
  }
}
