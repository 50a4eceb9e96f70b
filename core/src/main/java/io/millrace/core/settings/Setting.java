package io.millrace.core.settings;

import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/**
 * One key of a Hadoop configuration, and how its value is read.
 *
 * @param expected what a valid value looks like, for the message that refuses another
 * @param parser throws {@link IllegalArgumentException} at an invalid value
 */
public record Setting<T>(
    String key, String expected, Function<String, T> parser, Supplier<T> fallback) {
  /**
   * The configured value, or the default.
   *
   * @throws IllegalArgumentException naming the key, if the value is invalid
   */
  public T get(Configuration conf) {
    String text = conf.getTrimmed(key, "");
    if (text.isEmpty()) {
      return fallback.get();
    }
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + " is '" + text + "', but must be " + expected, e);
    }
  }
}
