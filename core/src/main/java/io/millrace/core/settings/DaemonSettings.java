package io.millrace.core.settings;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings of a standalone cluster. They stand apart so that embedded jobs never load them. */
public final class DaemonSettings {
  private static final String TIME = "a time such as 500ms, 30s or 5m";

  public static final Setting<Duration> TIMEOUT =
      new Setting<>("millrace.timeout", TIME, DaemonSettings::time, () -> Duration.ofSeconds(30));

  public static final Setting<Duration> RECONNECT =
      new Setting<>("millrace.reconnect", TIME, DaemonSettings::time, () -> Duration.ofMinutes(2));

  public static final Setting<Duration> DRAIN =
      new Setting<>("millrace.drain", TIME, DaemonSettings::time, () -> Duration.ofMinutes(5));

  public static final Setting<Optional<String>> BIND =
      new Setting<>(
          "millrace.bind", "an address of this machine", DaemonSettings::word, Optional::empty);

  public static final Setting<Optional<String>> HOST =
      new Setting<>("millrace.host", "a host name", DaemonSettings::word, Optional::empty);

  public static final Setting<Optional<String>> RACK =
      new Setting<>(
          "millrace.rack", "a path such as /rack1", DaemonSettings::rack, Optional::empty);

  public static final Setting<Boolean> LOCALITY =
      new Setting<>("millrace.locality", "true or false", Settings::truth, () -> true);

  public static final Setting<Long> CACHE =
      new Setting<>("millrace.cache", "a size such as 512m or 4g", Settings::size, () -> 4L << 30);

  static final List<Setting<?>> ALL =
      List.of(TIMEOUT, RECONNECT, DRAIN, BIND, HOST, RACK, LOCALITY, CACHE);

  private DaemonSettings() {}

  private static Duration time(String text) {
    Matcher time = Pattern.compile("([1-9]\\d{0,5}) *(ms|s|m|h)").matcher(text);
    checkArgument(time.matches());
    long count = Long.parseLong(time.group(1));
    return switch (time.group(2)) {
      case "ms" -> Duration.ofMillis(count);
      case "s" -> Duration.ofSeconds(count);
      case "m" -> Duration.ofMinutes(count);
      default -> Duration.ofHours(count);
    };
  }

  private static Optional<String> word(String text) {
    checkArgument(text.matches("[\\w.:%-]+"));
    return Optional.of(text);
  }

  private static Optional<String> rack(String text) {
    checkArgument(text.matches("/\\S+"));
    return Optional.of(text);
  }
}
