package io.millrace.dataflow.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.Test;

public class PlainValuesTest {
  private final Random random = new Random(7);
  private final Map<Class<?>, Integer> accepted = new HashMap<>();

  @Test
  public void numbersAgreeWithCells() {
    for (DecimalMark mark : DecimalMark.values()) {
      Spelling spelling = Spelling.USUAL.withDecimalMark(mark);
      PlainValues plain =
          new PlainValues(mark == DecimalMark.COMMA ? ',' : '.', mark != DecimalMark.UNKNOWN);
      for (int i = 0; i < 5000; i++) {
        StringBuilder number = new StringBuilder(random.nextBoolean() ? "-" : "");
        random.ints(random.nextInt(21), 0, 10).forEach(number::append);
        number.insert(random.nextInt(number.length() + 1), ".,0".charAt(random.nextInt(3)));
        String text = damaged(number.toString());
        byte[] bytes = surrounded(text);
        int end = 1 + text.getBytes(UTF_8).length;
        long whole = PlainValues.whole(bytes, 1, end);
        double wide = plain.asDouble(bytes, 1, end);
        float narrow = plain.asFloat(bytes, 1, end);
        compare(whole == PlainValues.DECLINED ? null : whole, text, spelling);
        compare(Double.isNaN(wide) ? null : wide, text, spelling);
        compare(Float.isNaN(narrow) ? null : narrow, text, spelling);
        compare(plain.decimal(bytes, 1, end), text, spelling);
      }
    }
    assertThat(accepted).containsOnlyKeys(Long.class, Double.class, Float.class, BigDecimal.class);
    assertThat(accepted.values()).allMatch(count -> count > 1000);
  }

  @Test
  public void datesAgreeWithCells() {
    for (int i = 0; i < 5000; i++) {
      LocalDate date = LocalDate.ofEpochDay(random.nextInt(50_000));
      String clock = "T23:19:50.123456789".substring(0, random.nextInt(20));
      String text = damaged(random.nextBoolean() ? date.toString() : date + clock);
      int end = 1 + text.getBytes(UTF_8).length;
      compare(PlainValues.date(surrounded(text), 1, end), text, Spelling.USUAL);
      compare(PlainValues.dateTime(surrounded(text), 1, end), text, Spelling.USUAL);
    }
    assertThat(accepted).containsOnlyKeys(LocalDate.class, LocalDateTime.class);
    assertThat(accepted.values()).allMatch(count -> count > 500);
  }

  private String damaged(String text) {
    StringBuilder changed = new StringBuilder(text);
    if (random.nextInt(3) == 0) {
      String others = "/:- .e\u00b0369";
      changed.setCharAt(
          random.nextInt(text.length()), others.charAt(random.nextInt(others.length())));
    }
    return changed.toString();
  }

  /** With bytes around it that would change the value if they were looked at. */
  private static byte[] surrounded(String text) {
    return ("9" + text + "1.2,345678901234").getBytes(UTF_8);
  }

  private void compare(@Nullable Object value, String text, Spelling spelling) {
    if (value != null) {
      accepted.merge(value.getClass(), 1, Integer::sum);
      assertThat(value).as(text).isEqualTo(Cells.parser(value.getClass(), spelling).parse(text));
    }
  }
}
