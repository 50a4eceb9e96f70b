package io.millrace.core.settings;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** With {@link DaemonSettings}, every setting that Millrace has. See docs/settings.md. */
public final class Settings {
  /** The value of {@link #JOBTRACKER} under which jobs run in the driver's process. */
  public static final String EMBEDDED = "embedded";

  private static final String PREFIX = "millrace.";
  private static final long MIN_MEMORY = 4096;
  private static final int MAX_SLOTS = 4096;

  /** The rest of the heap is for the user's code, and for the garbage collector to work in. */
  private static final double HEAP_SHARE = 0.45;

  public static final Setting<Storage> MODE =
      new Setting<>(
          "millrace.mode",
          "pipelined or materialized",
          text -> Storage.valueOf(upperCase(text)),
          () -> Storage.PIPELINED);

  public static final Setting<String> JOBTRACKER =
      new Setting<>(
          "millrace.jobtracker", "embedded or HOST:PORT", Settings::jobtracker, () -> EMBEDDED);

  public static final Setting<Path> HOME =
      new Setting<>(
          "millrace.home",
          "a local directory",
          Path::of,
          () -> Path.of(System.getProperty("user.home"), ".millrace"));

  public static final Setting<Integer> SLOTS =
      new Setting<>(
          "millrace.slots",
          "a whole number from 1 to " + MAX_SLOTS,
          Settings::slots,
          () -> Runtime.getRuntime().availableProcessors());

  public static final Setting<Long> MEMORY =
      new Setting<>(
          "millrace.memory",
          "a size such as 512m or 4g, of at least 4k and less than the maximum heap",
          Settings::memory,
          () -> (long) (Runtime.getRuntime().maxMemory() * HEAP_SHARE));

  public static final Setting<Boolean> FAST_PATHS =
      new Setting<>("millrace.fastpaths", "true or false", Settings::truth, () -> true);

  /** Empty when the choice is left to Millrace. */
  public static final Setting<Optional<Isolation>> ISOLATION =
      new Setting<>(
          "millrace.isolation",
          "auto, shared, loader or process",
          Settings::isolation,
          Optional::empty);

  private static final List<Setting<?>> ALL =
      List.of(MODE, JOBTRACKER, HOME, SLOTS, MEMORY, FAST_PATHS, ISOLATION);

  private Settings() {}

  /**
   * Checks every {@code millrace.*} key of a configuration.
   *
   * @throws IllegalArgumentException naming the first unknown key or invalid value
   */
  public static void validate(Configuration conf) {
    for (Map.Entry<String, String> entry : conf) {
      String key = entry.getKey();
      if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        Setting<?> setting = named(key);
        // On a cluster the budget must fit the heap of a tasktracker, and not that of its client.
        if (!key.equals(MEMORY.key()) || JOBTRACKER.get(conf).equals(EMBEDDED)) {
          setting.get(conf);
        }
      }
    }
  }

  private static Setting<?> named(String key) {
    List<String> known = new ArrayList<>();
    Setting<?> setting = find(key, ALL, known);
    setting = setting != null ? setting : find(key, DaemonSettings.ALL, known);
    if (setting == null) {
      throw new IllegalArgumentException(
          "Unknown setting " + key + ". The settings are " + String.join(", ", known));
    }
    return setting;
  }

  private static @Nullable Setting<?> find(String key, List<Setting<?>> table, List<String> seen) {
    for (Setting<?> setting : table) {
      if (setting.key().equals(key)) {
        return setting;
      }
      seen.add(setting.key());
    }
    return null;
  }

  private static String upperCase(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  private static String jobtracker(String text) {
    if (text.equalsIgnoreCase(EMBEDDED)) {
      return EMBEDDED;
    }
    HostAndPort address = HostAndPort.fromString(text);
    checkArgument(address.hasPort() && address.getHost().matches("[\\w.:%-]+"));
    return text;
  }

  private static int slots(String text) {
    int slots = Integer.parseInt(text);
    checkArgument(slots >= 1 && slots <= MAX_SLOTS);
    return slots;
  }

  private static long memory(String text) {
    long bytes = size(text);
    checkArgument(bytes >= MIN_MEMORY && bytes < Runtime.getRuntime().maxMemory());
    return bytes;
  }

  static long size(String text) {
    Matcher size =
        Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([KMGT])I?)?B?").matcher(upperCase(text));
    checkArgument(size.matches());
    int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
    return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
  }

  static boolean truth(String text) {
    checkArgument(text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false"));
    return Boolean.parseBoolean(text);
  }

  private static Optional<Isolation> isolation(String text) {
    if (text.equalsIgnoreCase("auto")) {
      return Optional.empty();
    }
    Isolation chosen = Isolation.valueOf(upperCase(text));
    checkArgument(chosen != Isolation.CHILD_PROCESS);
    return Optional.of(chosen);
  }
}
