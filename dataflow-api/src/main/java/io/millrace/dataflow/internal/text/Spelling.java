package io.millrace.dataflow.internal.text;

import io.millrace.dataflow.DataflowException;
import java.io.Serializable;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What is known of how a file spells numbers and dates.
 *
 * @param zone of the times that have no offset
 */
public record Spelling(DecimalMark decimalMark, @Nullable String datePattern, @Nullable ZoneId zone)
    implements Serializable {
  /** The user has said nothing. */
  public static final Spelling USUAL = new Spelling(DecimalMark.LIKELY_POINT, null, null);

  /** What stands before a number's fraction. The other of point and comma may group thousands. */
  public enum DecimalMark {
    POINT,
    COMMA,
    /** A point, but a number that suggests otherwise is refused. */
    LIKELY_POINT,
    /** Either, so a number is refused if it can be read both ways. */
    UNKNOWN
  }

  public Spelling withDecimalMark(DecimalMark mark) {
    return new Spelling(mark, datePattern, zone);
  }

  /** Throws a {@code DataflowException} if the pattern cannot describe a date. */
  public Spelling withDatePattern(String pattern) {
    try {
      new DatePattern(pattern).check();
    } catch (IllegalArgumentException e) {
      throw new DataflowException(
          "Cannot use the date pattern " + pattern + ": " + e.getMessage(), e);
    }
    return new Spelling(decimalMark, pattern, zone);
  }

  public Spelling withZone(ZoneId zone) {
    return new Spelling(decimalMark, datePattern, zone);
  }
}
