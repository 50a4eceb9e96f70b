package io.millrace.tasktracker.isolation;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * {@code ReflectionUtils.copy} keeps the serializations, configuration and classes of its first
 * caller for the life of the JVM. While attempts run, this takes their place and gives each attempt
 * its own, which it finds through the thread's context loader.
 */
final class AttemptSerializations extends SerializationFactory {
  private static final String FIELD = "serialFactory";
  private static final String KEY = CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY;
  private static final AttemptSerializations INSTANCE = new AttemptSerializations();

  private static int attempts;
  private static volatile @Nullable SerializationFactory displaced;
  private static volatile @Nullable String latestSetting;

  private AttemptSerializations() {
    super(withNone());
  }

  private static Configuration withNone() {
    Configuration none = new Configuration(false);
    none.setClassLoader(SharedClassPath.LOADER);
    none.set(KEY, "");
    return none;
  }

  static synchronized void attemptBegan() {
    attempts++;
    if (PrivateFields.read(ReflectionUtils.class, FIELD) instanceof SerializationFactory current
        && !(current instanceof AttemptSerializations)
        && !(current.getConf().getClassLoader() instanceof TaskClassLoader)) {
      displaced = current;
    }
    PrivateFields.writeStatic(ReflectionUtils.class, FIELD, INSTANCE);
  }

  static void configured(Configuration attempt) {
    latestSetting = attempt.get(KEY);
  }

  static synchronized void attemptEnded() {
    if (--attempts == 0) {
      PrivateFields.writeStatic(ReflectionUtils.class, FIELD, displaced);
      displaced = null;
    }
  }

  @Override
  public <T> @Nullable Serialization<T> getSerialization(Class<T> type) {
    if (Thread.currentThread().getContextClassLoader() instanceof TaskClassLoader loader) {
      return loader.serializations().getSerialization(type);
    }
    SerializationFactory drivers = displaced;
    if (drivers != null) {
      return drivers.getSerialization(type);
    }
    // The driver is copying for the first time while its job runs: that job's list is the best
    // guess.
    Configuration guess = new Configuration(false);
    String setting = latestSetting;
    if (setting != null) {
      guess.set(KEY, setting);
    }
    return new SerializationFactory(guess).getSerialization(type);
  }
}
