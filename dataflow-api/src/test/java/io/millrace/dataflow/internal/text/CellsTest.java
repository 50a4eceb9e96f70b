package io.millrace.dataflow.internal.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

public class CellsTest {
  private static final LocalDate MARCH_1 = LocalDate.of(2024, 3, 1);

  enum Grade {
    A,
    IN_PROGRESS
  }

  private static @Nullable Object parse(String text, Class<?> type, Spelling spelling) {
    return Cells.parser(type, spelling).parse(text);
  }

  private static void assertRefused(String text, Class<?> type, String reason) {
    assertRefused(text, type, Spelling.USUAL, reason);
  }

  private static void assertRefused(String text, Class<?> type, Spelling spelling, String reason) {
    assertThatThrownBy(() -> parse(text, type, spelling), text)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }

  @Test
  public void everyTypeReadsBackItsExtremes() {
    List<Object> values =
        List.of(
            " a ",
            ' ',
            true,
            Byte.MIN_VALUE,
            Short.MAX_VALUE,
            Integer.MIN_VALUE,
            Long.MIN_VALUE,
            -0.0,
            Double.NaN,
            Double.MIN_VALUE,
            Double.NEGATIVE_INFINITY,
            Float.MAX_VALUE,
            1.234,
            new BigDecimal("1.500"),
            new BigDecimal("1E+3"),
            new BigDecimal("1E-999"),
            BigInteger.TEN.pow(40),
            Grade.IN_PROGRESS,
            new UUID(1, -1),
            new byte[] {-5, 0},
            LocalDate.MIN,
            LocalDate.MAX,
            LocalDate.of(24, 1, 1),
            LocalDateTime.MAX,
            MARCH_1.atStartOfDay(),
            Instant.MIN,
            Instant.MAX,
            Instant.EPOCH,
            LocalTime.NOON,
            OffsetTime.MAX,
            OffsetDateTime.MIN,
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Berlin]"),
            Duration.ofNanos(-1),
            Period.of(1, -2, 3),
            Year.of(-5),
            YearMonth.of(12024, 3),
            MonthDay.of(2, 29),
            ZoneOffset.ofHours(-3));
    for (Object value : values) {
      assertThat(Cells.parse(Cells.format(value), value.getClass())).isEqualTo(value);
    }
  }

  @Test
  public void doublesAndFloatsReadBack() {
    Random random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      Object wide = Double.longBitsToDouble(random.nextLong());
      Object narrow = Float.intBitsToFloat(random.nextInt());
      assertThat(Cells.parse(Cells.format(wide), double.class)).isEqualTo(wide);
      assertThat(Cells.parse(Cells.format(narrow), float.class)).isEqualTo(narrow);
    }
  }

  @Test
  public void blankIsNullExceptForStringsAndPrimitives() {
    assertThat(Cells.parse(" ", Integer.class)).isNull();
    assertThat(Cells.parse(null, String.class)).isNull();
    assertThat(Cells.parse(" ", String.class)).isEqualTo(" ");
    assertRefused("", int.class, "Integer can be null");
  }

  @Test
  public void numbersMayBeGroupedWhereThatIsBeyondDoubt() {
    for (String text : List.of(" 1234567 ", "+1,234,567", "1 234 567", "1'234'567", "12,34,567")) {
      assertThat(Cells.parse(text, int.class)).isEqualTo(1234567);
    }
    assertThat(Cells.parse("12.0", long.class)).isEqualTo(12L);
    assertThat(Cells.parse("\u22121,234.5", double.class)).isEqualTo(-1234.5);
  }

  @Test
  public void doubtfulNumbersNameTheOptionThatSettlesThem() {
    assertRefused("1,234", double.class, "decimalPoint() or decimalComma()");
    assertRefused("1.000", int.class, "decimalPoint() or decimalComma()");
    assertRefused("12,5", double.class, "decimalComma()");
    Spelling comma = Spelling.USUAL.withDecimalMark(DecimalMark.COMMA);
    assertThat(parse("1.234", int.class, comma)).isEqualTo(1234);
    assertThat(parse("1.234,5", double.class, comma)).isEqualTo(1234.5);
    assertRefused("12.5", double.class, comma, "decimalComma()");
    assertThat(parse("1,234", int.class, Spelling.USUAL.withDecimalMark(DecimalMark.POINT)))
        .isEqualTo(1234);
  }

  @Test
  public void numbersThatDoNotFitAreRefused() {
    assertRefused("128", byte.class, "does not fit");
    assertRefused("9223372036854775808", long.class, "does not fit");
    assertRefused("1e39", float.class, "does not fit");
    assertRefused("1e-400", double.class, "does not fit");
    assertRefused("1.5", int.class, "not a whole number");
    assertRefused("1.23457E+11", long.class, "lost digits");
    for (String text : List.of("1d", "0x10", "-", ".", "1e", "1,23,4", "5%")) {
      assertRefused(text, double.class, "not a number");
    }
  }

  @Test
  public void wordsMatchInAnyCase() {
    assertThat(Cells.parse("In progress", Grade.class)).isEqualTo(Grade.IN_PROGRESS);
    assertThat(Cells.parse(" YES", boolean.class)).isEqualTo(true);
    assertRefused("A-", Grade.class, "[A, IN_PROGRESS]");
    assertRefused("2", boolean.class, "true or false");
    assertRefused("1-1-1-1-1", UUID.class, "UUID");
  }

  @Test
  public void certainSpellingsOfADateAgree() {
    for (String text :
        List.of(
            "2024/3/1",
            "20240301",
            "1 Mar 2024",
            "01-MAR-2024",
            "March 1, 2024",
            "01.03.2024",
            "Friday, March 1st, 2024",
            "2024-03-01 00:00:00")) {
      assertThat(Cells.parse(text, LocalDate.class)).as(text).isEqualTo(MARCH_1);
    }
    assertThat(Cells.parse("1 Mar 2024 12:05 AM", LocalDateTime.class))
        .isEqualTo(MARCH_1.atTime(0, 5));
  }

  @Test
  public void doubtfulAndImpossibleDatesAreRefused() {
    assertRefused("01/03/2024", LocalDate.class, "datePattern(\"d/M/yyyy\")");
    for (String text : List.of("3/13/2024", "13/3/2024", "3/3/2024", "Wed 3/13/2024 9:30")) {
      assertRefused(text, LocalDateTime.class, "datePattern(\"M/d/yyyy\")");
    }
    assertRefused("31-01-2024", LocalDate.class, "datePattern(\"d-M-yyyy\")");
    assertRefused("01.03.24", LocalDate.class, "datePattern");
    assertRefused("2023-02-29", LocalDate.class, "not a leap year");
    assertRefused("2024-03-01T10:00", LocalDate.class, "lose the time");
    assertRefused("2024-03-01T10:00Z", LocalDateTime.class, "lose the offset");
  }

  @Test
  public void aPatternSettlesTheOrderButAllowsNoImpossibleDate() {
    Spelling dayFirst = Spelling.USUAL.withDatePattern("dd/MM/yyyy");
    assertThat(parse("1/3/2024", LocalDate.class, dayFirst)).isEqualTo(MARCH_1);
    assertThat(parse("01/03/2024 9:30", LocalDateTime.class, dayFirst))
        .isEqualTo(MARCH_1.atTime(9, 30));
    assertRefused("31/04/2024", LocalDate.class, dayFirst, "not a valid");
    assertRefused("03/13/2024", LocalDate.class, dayFirst, "not a valid");
    assertRefused("01/03/24", LocalDate.class, dayFirst, "does not match");
    for (String slip : List.of("YYYY-MM-dd", "yyyy-mm-dd", "yyyy-MM-DD", "yyyy-MM-dd hh:mm")) {
      assertThatThrownBy(() -> Spelling.USUAL.withDatePattern(slip), slip)
          .hasMessageContaining("MM the month");
    }
  }

  @Test
  public void anInstantNeedsAnOffsetOrAZone() {
    Instant expected = Instant.parse("2024-03-01T09:00:00Z");
    Spelling berlin = Spelling.USUAL.withZone(ZoneId.of("Europe/Berlin"));
    assertThat(Cells.parse("2024-03-01 10:00:00+01", Instant.class)).isEqualTo(expected);
    assertThat(parse("2024-03-01T10:00", Instant.class, berlin)).isEqualTo(expected);
    assertRefused("2024-03-01T10:00", Instant.class, "zone(...)");
    assertRefused("2024-03-31 02:30", Instant.class, berlin, "skip");
    assertRefused("2024-10-27 02:30", Instant.class, berlin, "repeat");
  }

  @Test
  public void namesAreOneWhateverTheirCaseSpacingOrComposition() {
    assertThat(List.of("Order Date", "order_date", "orderDate", " ORDER-DATE"))
        .allMatch(name -> ColumnNames.normalize(name).equals("orderdate"));
    assertThat(ColumnNames.normalize("Gro\u0308\u00dfe"))
        .isEqualTo(ColumnNames.normalize("GR\u00d6SSE"));
  }
}
