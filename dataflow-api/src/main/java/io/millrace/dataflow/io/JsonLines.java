package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.json.Bindings;
import io.millrace.dataflow.internal.json.JsonLinesReader;
import io.millrace.dataflow.internal.json.JsonLinesWriter;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;

/**
 * One JSON object on each line, for records that may hold further records, lists, sets, arrays,
 * maps and {@code Optional}s. Each option returns a changed copy.
 *
 * <p>Keys match components whatever their case or spacing. Other keys are skipped, and a missing
 * one is null. A line may have 64 MB and nest 200 levels deep.
 */
public final class JsonLines<T> extends FileFormat<T> {
  private final Class<T> type;
  private final Charset charset;
  private final Spelling spelling;

  private JsonLines(Class<T> type, Charset charset, Spelling spelling) {
    this.type = type;
    this.charset = charset;
    this.spelling = spelling;
  }

  public static <T> JsonLines<T> of(Class<T> record) {
    Bindings.check(record);
    return new JsonLines<>(record, StandardCharsets.UTF_8, Spelling.USUAL);
  }

  /** As {@link Csv#charset}. */
  public JsonLines<T> charset(Charset charset) {
    return new JsonLines<>(type, charset, spelling);
  }

  /** As {@link Csv#datePattern}. */
  public JsonLines<T> datePattern(String pattern) {
    return new JsonLines<>(type, charset, spelling.withDatePattern(pattern));
  }

  /** As {@link Csv#zone}. */
  public JsonLines<T> zone(ZoneId zone) {
    return new JsonLines<>(type, charset, spelling.withZone(zone));
  }

  /** As {@link Csv#decimalComma}, for numbers that come as strings. */
  public JsonLines<T> decimalComma() {
    return new JsonLines<>(type, charset, spelling.withDecimalMark(DecimalMark.COMMA));
  }

  /** As {@link Csv#decimalPoint}, for numbers that come as strings. */
  public JsonLines<T> decimalPoint() {
    return new JsonLines<>(type, charset, spelling.withDecimalMark(DecimalMark.POINT));
  }

  @Override
  String name() {
    return "JSON Lines";
  }

  @Override
  FileReader<T> reader() {
    return new JsonLinesReader<>(type, charset.name(), spelling);
  }

  @Override
  FileWriter<T> writer() {
    return new JsonLinesWriter<>(type, charset.name(), spelling);
  }
}
