package io.millrace.dataflow.internal.codec;

import static java.time.ZoneOffset.ofTotalSeconds;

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
import java.util.List;

/** The values of {@code java.time}, each as the numbers that its compareTo looks at, in turn. */
@SuppressWarnings({"JavaInstantGetSecondsGetNano", "JavaDurationGetSecondsGetNano"})
final class TimeForm extends Form {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** In the order of their tags. A ZoneId is a ZoneOffset or a ZoneRegion. */
  private static final List<String> NAMES =
      List.of(
          "LocalDate",
          "LocalTime",
          "LocalDateTime",
          "Instant",
          "Duration",
          "Period",
          "Year",
          "YearMonth",
          "MonthDay",
          "OffsetTime",
          "OffsetDateTime",
          "ZonedDateTime",
          "ZoneOffset",
          "ZoneRegion");

  private final String name;

  private TimeForm(Forms forms, int tag) {
    super(forms, tag);
    name = NAMES.get(tag - Tag.TIME);
  }

  static Form of(Forms forms, int tag) {
    return new TimeForm(forms, tag);
  }

  /** The tag of a class of java.time, or -1. */
  static int tagOf(Class<?> type) {
    int index = NAMES.indexOf(type.getSimpleName());
    return index < 0 ? -1 : Tag.TIME + index;
  }

  @Override
  void write(Object value, Slot slot) {
    if (value instanceof LocalDate date) {
      writeDate(date);
    } else {
      writeOther(value);
    }
  }

  @Override
  Object read(Slot slot) {
    return tag == Tag.TIME ? readDate() : readOther();
  }

  private void writeOther(Object value) {
    if (value instanceof Instant instant) {
      writeBoth(instant.getEpochSecond(), instant.getNano());
    } else if (value instanceof LocalDateTime time) {
      writeDate(time.toLocalDate());
      out.writeNumber(time.toLocalTime().toNanoOfDay());
    } else if (value instanceof LocalTime time) {
      out.writeNumber(time.toNanoOfDay());
    } else if (value instanceof Duration duration) {
      writeBoth(duration.getSeconds(), duration.getNano());
    } else if (value instanceof Period period) {
      writeBoth(period.getYears(), period.getMonths());
      out.writeNumber(period.getDays());
    } else if (value instanceof Year year) {
      out.writeNumber(year.getValue());
    } else if (value instanceof YearMonth month) {
      writeBoth(month.getYear(), month.getMonthValue());
    } else if (value instanceof MonthDay day) {
      writeBoth(day.getMonthValue(), day.getDayOfMonth());
    } else if (value instanceof OffsetTime time) {
      int offset = time.getOffset().getTotalSeconds();
      writeBoth(time.toLocalTime().toNanoOfDay() - offset * NANOS_PER_SECOND, offset);
    } else if (value instanceof OffsetDateTime time) {
      writeMoment(time);
    } else if (value instanceof ZonedDateTime time) {
      writeMoment(time.toOffsetDateTime());
      Strings.write(time.getZone().getId(), out.sink());
    } else if (value instanceof ZoneOffset offset) {
      out.writeNumber(-offset.getTotalSeconds());
    } else {
      Strings.write(((ZoneId) value).getId(), out.sink());
    }
  }

  private Object readOther() {
    return switch (name) {
      case "Instant" -> Instant.ofEpochSecond(in.readNumber(), in.readNumber());
      case "LocalDateTime" -> readDate().atTime(LocalTime.ofNanoOfDay(in.readNumber()));
      case "LocalTime" -> LocalTime.ofNanoOfDay(in.readNumber());
      case "Duration" -> Duration.ofSeconds(in.readNumber(), in.readNumber());
      case "Period" -> Period.of(in.readSmallNumber(), in.readSmallNumber(), in.readSmallNumber());
      case "Year" -> Year.of(in.readSmallNumber());
      case "YearMonth" -> YearMonth.of(in.readSmallNumber(), in.readSmallNumber());
      case "MonthDay" -> MonthDay.of(in.readSmallNumber(), in.readSmallNumber());
      case "OffsetTime" -> {
        long nanos = in.readNumber();
        int offset = in.readSmallNumber();
        yield LocalTime.ofNanoOfDay(nanos + offset * NANOS_PER_SECOND)
            .atOffset(ofTotalSeconds(offset));
      }
      case "OffsetDateTime" -> readMoment();
      case "ZonedDateTime" -> readMoment().atZoneSameInstant(ZoneId.of(Strings.read(in)));
      case "ZoneOffset" -> ofTotalSeconds(-in.readSmallNumber());
      default -> ZoneId.of(Strings.read(in));
    };
  }

  private void writeBoth(long first, long second) {
    out.writeNumber(first);
    out.writeNumber(second);
  }

  /** Packs the fields, which is quicker both ways than counting days. */
  private void writeDate(LocalDate date) {
    out.writeNumber((long) date.getYear() << 9 | date.getMonthValue() << 5 | date.getDayOfMonth());
  }

  private LocalDate readDate() {
    long packed = in.readNumber();
    return LocalDate.of((int) (packed >> 9), (int) (packed >> 5) & 15, (int) packed & 31);
  }

  private void writeMoment(OffsetDateTime time) {
    writeBoth(time.toEpochSecond(), time.getNano());
    out.writeNumber(time.getOffset().getTotalSeconds());
  }

  private OffsetDateTime readMoment() {
    long second = in.readNumber();
    int nano = in.readSmallNumber();
    ZoneOffset offset = ofTotalSeconds(in.readSmallNumber());
    return LocalDateTime.ofEpochSecond(second, nano, offset).atOffset(offset);
  }
}
