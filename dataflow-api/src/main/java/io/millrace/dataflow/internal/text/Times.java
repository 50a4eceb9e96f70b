package io.millrace.dataflow.internal.text;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and writes one type of {@code java.time}, neither inventing nor dropping a part. */
final class Times {
  private static final Set<Class<?>> WITH_DATE =
      Set.of(
          LocalDate.class,
          LocalDateTime.class,
          Instant.class,
          OffsetDateTime.class,
          ZonedDateTime.class);
  private static final Set<Class<?>> OTHERS =
      Set.of(
          LocalTime.class,
          OffsetTime.class,
          Duration.class,
          Period.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          ZoneId.class,
          ZoneOffset.class);

  private final Class<?> type;
  private final @Nullable DatePattern pattern;
  private final boolean writesPattern;
  private final @Nullable ZoneId zone;

  Times(Class<?> type, Spelling spelling) {
    this.type = type;
    String given = spelling.datePattern();
    pattern = given != null && hasDate(type) ? new DatePattern(given) : null;
    writesPattern = pattern != null && pattern.hasTime() == (type != LocalDate.class);
    zone = spelling.zone();
  }

  static boolean reads(Class<?> type) {
    return hasDate(type) || OTHERS.contains(type);
  }

  static boolean hasDate(Class<?> type) {
    return WITH_DATE.contains(type);
  }

  Object parse(String text) {
    try {
      Moment moment = pattern == null ? null : pattern.parse(text);
      return moment != null ? convert(moment) : parseWithoutPattern(text);
    } catch (DateTimeException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new IllegalArgumentException(
          "not a valid " + type.getSimpleName() + ": " + cause.getMessage(), e);
    }
  }

  /** Uses the pattern, unless that would lose a part of the value. */
  String format(Object value) {
    if (pattern != null && writesPattern) {
      try {
        String text =
            pattern.format(
                value instanceof Instant instant
                    ? instant.atZone(Objects.requireNonNullElse(zone, ZoneOffset.UTC))
                    : (TemporalAccessor) value);
        return parse(text).equals(value) ? text : value.toString();
      } catch (DateTimeException | IllegalArgumentException e) {
        return value.toString();
      }
    }
    return value.toString();
  }

  private Object parseWithoutPattern(String text) {
    // Failing here is slow, so only text with a fair chance is tried.
    if (!hasDate(type) || mayBeStandard(text)) {
      try {
        return parseStandard(text);
      } catch (DateTimeException e) {
        if (type == LocalTime.class || type == OffsetTime.class) {
          return convertTime(CommonDates.withTime(null, text));
        } else if (!hasDate(type)) {
          throw e;
        }
      }
    }
    if (pattern != null && !startsAsStandard(text)) {
      throw new IllegalArgumentException("does not match the date pattern " + pattern);
    }
    return convert(CommonDates.parse(text));
  }

  private boolean mayBeStandard(String text) {
    return text.startsWith("+")
        || text.startsWith("-")
        || (startsAsStandard(text) && text.indexOf(' ') < 0);
  }

  private static boolean startsAsStandard(String text) {
    return text.startsWith("-", 4) && text.startsWith("-", 7);
  }

  private Object parseStandard(String text) {
    return switch (type.getSimpleName()) {
      case "LocalDate" -> LocalDate.parse(text);
      case "LocalDateTime" -> LocalDateTime.parse(text);
      case "Instant" -> Instant.parse(text);
      case "OffsetDateTime" -> OffsetDateTime.parse(text);
      case "ZonedDateTime" -> ZonedDateTime.parse(text);
      case "LocalTime" -> LocalTime.parse(text);
      case "OffsetTime" -> OffsetTime.parse(text);
      case "Duration" -> Duration.parse(text);
      case "Period" -> Period.parse(text);
      case "Year" -> Year.of(Integer.parseInt(text));
      case "YearMonth" -> YearMonth.parse(text.matches("\\d{5,}-.*") ? "+" + text : text);
      case "MonthDay" -> MonthDay.parse(text);
      case "ZoneOffset" -> ZoneOffset.of(text);
      default -> ZoneId.of(text);
    };
  }

  private Object convertTime(Moment moment) {
    LocalTime time = Objects.requireNonNull(moment.time());
    if (type == LocalTime.class) {
      refuseOffset(moment);
      return time;
    }
    if (moment.zone() instanceof ZoneOffset offset) {
      return time.atOffset(offset);
    }
    throw new IllegalArgumentException("the time has no offset; read it as a LocalTime");
  }

  private Object convert(Moment moment) {
    LocalDate date = moment.date();
    if (date == null) {
      throw new IllegalArgumentException("not a whole date");
    }
    LocalDateTime local = date.atTime(Objects.requireNonNullElse(moment.time(), LocalTime.MIN));
    if (type == LocalDate.class && !local.equals(date.atStartOfDay())) {
      throw new IllegalArgumentException("a LocalDate would lose the time of day");
    }
    if (type == LocalDate.class || type == LocalDateTime.class) {
      refuseOffset(moment);
      return type == LocalDate.class ? date : local;
    }
    ZonedDateTime zoned = place(local, moment.zone() != null ? moment.zone() : zone);
    if (type == Instant.class) {
      return zoned.toInstant();
    }
    return type == OffsetDateTime.class ? zoned.toOffsetDateTime() : zoned;
  }

  private void refuseOffset(Moment moment) {
    if (moment.zone() != null) {
      throw new IllegalArgumentException("a " + type.getSimpleName() + " would lose the offset");
    }
  }

  private static ZonedDateTime place(LocalDateTime local, @Nullable ZoneId zone) {
    if (zone == null) {
      throw new IllegalArgumentException(
          "the time has no offset such as Z or +01:00; set zone(...), or read a LocalDateTime");
    }
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
    if (offsets.size() != 1) {
      throw new IllegalArgumentException(
          "the clocks of " + zone + (offsets.isEmpty() ? " skip" : " repeat") + " this time");
    }
    return local.atZone(zone);
  }
}
