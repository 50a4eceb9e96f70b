package io.millrace.core.settings;

import org.apache.hadoop.conf.Configuration;

/** Tells the values that Hadoop ships from those that someone chose. */
public final class HadoopDefaults {
  private HadoopDefaults() {}

  /** Whether a key is unset, or has its value from one of Hadoop's {@code *-default.xml} files. */
  public static boolean applyTo(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return conf.getRaw(key) == null
        || (sources != null && sources.length > 0 && sources[0].endsWith("-default.xml"));
  }

  /** Sets a key unless someone chose its value. */
  public static void replace(Configuration conf, String key, String value) {
    if (applyTo(conf, key)) {
      conf.set(key, value, "millrace-default.xml");
    }
  }
}
