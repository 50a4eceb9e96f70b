package io.millrace.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.Storage;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.Test;

public class SettingsTest {
  @Test
  public void anAbsentOrBlankSettingHasItsDefault() {
    Configuration conf = with("millrace.mode", " ");
    Settings.validate(conf);
    assertThat(Settings.MODE.get(conf)).isEqualTo(Storage.PIPELINED);
    assertThat(Settings.FAST_PATHS.get(conf)).isTrue();
    assertThat(Settings.ISOLATION.get(conf)).isEmpty();
    assertThat(Settings.SLOTS.get(conf)).isEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(Settings.MEMORY.get(conf)).isPositive().isLessThan(Runtime.getRuntime().maxMemory());
  }

  @Test
  public void caseAndSurroundingSpaceDoNotMatter() {
    assertThat(read(Settings.MODE, " Materialized\n")).isEqualTo(Storage.MATERIALIZED);
    assertThat(read(Settings.FAST_PATHS, "FALSE")).isFalse();
    assertThat(read(Settings.ISOLATION, "Loader")).contains(Isolation.LOADER);
    assertThat(read(Settings.ISOLATION, "AUTO")).isEmpty();
  }

  @Test
  public void sizesAreInPowersOfTwo() {
    assertThat(read(Settings.MEMORY, "4096")).isEqualTo(4096);
    assertThat(read(Settings.MEMORY, "4k")).isEqualTo(4096);
    assertThat(read(Settings.MEMORY, "64 MiB")).isEqualTo(64 << 20);
    assertThat(read(Settings.MEMORY, "0.25GB")).isEqualTo(256 << 20);
  }

  @Test
  public void anInvalidValueIsRefusedWithItsKey() {
    assertRefused(Settings.MEMORY, "4095", "-1m", "m", "1x", "1e9", "999t", "9".repeat(30));
    assertRefused(Settings.SLOTS, "0", "-1", "1.5", "4097", "99999999999");
    assertRefused(Settings.MODE, "pipeline");
    assertRefused(Settings.FAST_PATHS, "yes", "0");
    assertRefused(Settings.ISOLATION, "none", "child_process");
    assertRefused(
        Settings.JOBTRACKER, "host", ":1", "host:", "host:65536", "http://host:1", "a b:1");
    assertRefused(DaemonSettings.TIMEOUT, "30", "0s", "-1s", "1.5s");
    assertRefused(DaemonSettings.RACK, "rack1");
    assertRefused(Settings.HOME, "a\0b");
  }

  @Test
  public void anUnknownOrMiscasedKeyIsRefused() {
    for (String key : List.of("millrace.slot", "Millrace.slots", "millrace.Slots")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Settings.validate(with(key, "1")))
          .withMessageContainingAll("Unknown setting " + key, "millrace.memory");
    }
  }

  @Test
  public void onlyHadoopsOwnDefaultsAreReplaced() {
    Configuration conf = new Configuration();
    conf.set("io.file.buffer.size", conf.get("io.file.buffer.size"));
    for (String key : List.of("io.file.buffer.size", "io.map.index.skip", "absent")) {
      HadoopDefaults.replace(conf, key, "7");
    }
    assertThat(conf.get("io.file.buffer.size")).isEqualTo("4096");
    assertThat(conf.get("io.map.index.skip")).isEqualTo("7");
    assertThat(conf.get("absent")).isEqualTo("7");
  }

  private static void assertRefused(Setting<?> setting, String... values) {
    for (String value : values) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Settings.validate(with(setting.key(), value)))
          .withMessageContainingAll(setting.key(), "'" + value + "'", setting.expected());
    }
  }

  private static <T> T read(Setting<T> setting, String value) {
    return setting.get(with(setting.key(), value));
  }

  private static Configuration with(String key, String value) {
    Configuration conf = new Configuration(false);
    conf.set(key, value);
    return conf;
  }
}
