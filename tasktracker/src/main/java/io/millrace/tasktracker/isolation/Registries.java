package io.millrace.tasktracker.isolation;

import com.fasterxml.jackson.databind.type.TypeFactory;
import java.beans.Introspector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.Provider;
import java.security.Security;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.thirdparty.com.google.common.cache.Cache;
import org.jspecify.annotations.Nullable;

/**
 * The static tables of shared classes that would keep a closed loader alive. Those that hold
 * classes weakly, as {@code Configuration}'s does, or softly need no help.
 */
final class Registries {
  private static final String HADOOP = "org.apache.hadoop.";

  /**
   * Maps in static fields of {@code owner}; a dot in a field's name leads on to a field of its
   * value.
   *
   * @param trigger begins the name of a shared class that a job must use to get into the maps.
   *     Until one does, they are left alone, since looking would initialize their owner.
   */
  private record Table(String trigger, String owner, List<String> fields) {
    Table(String trigger, String owner, String... fields) {
      this(trigger, owner, List.of(fields));
    }
  }

  private static final List<Table> TABLES =
      List.of(
          new Table("", HADOOP + "io.WritableComparator", "comparators"),
          new Table("", HADOOP + "util.ReflectionUtils", "CONSTRUCTOR_CACHE"),
          new Table(
              HADOOP + "io.WritableFactories", HADOOP + "io.WritableFactories", "CLASS_TO_FACTORY"),
          new Table(
              HADOOP + "io.WritableName",
              HADOOP + "io.WritableName",
              "NAME_TO_CLASS",
              "CLASS_TO_NAME"),
          new Table(
              HADOOP + "io.compress.",
              HADOOP + "io.compress.CodecPool",
              "compressorPool",
              "decompressorPool",
              "compressorCounts",
              "decompressorCounts"),
          new Table(
              HADOOP + "fs.FileSystem",
              HADOOP + "fs.FileSystem",
              "statisticsTable",
              "SERVICE_FILE_SYSTEMS"),
          new Table(
              HADOOP + "fs.AbstractFileSystem",
              HADOOP + "fs.AbstractFileSystem",
              "CONSTRUCTOR_CACHE"),
          new Table(HADOOP + "ipc.RPC", HADOOP + "ipc.RPC", "PROTOCOL_ENGINES"),
          new Table(
              HADOOP + "security.token.TokenIdentifier",
              HADOOP + "security.token.Token",
              "tokenKindMap"),
          new Table(
              "org.apache.avro.", "org.apache.avro.specific.SpecificData", "INSTANCE.classCache"),
          new Table(
              "org.apache.avro.",
              "org.apache.avro.reflect.ReflectData",
              "INSTANCE.classCache",
              "CLASS_CACHE",
              "FIELDS_CACHE"),
          new Table(
              "org.apache.avro.",
              "org.apache.avro.reflect.ReflectData$AllowNull",
              "INSTANCE.classCache"));

  /** Stay on once set, so that what an abandoned thread adds late goes with the next loader. */
  private static final Set<String> TRIGGERED = ConcurrentHashMap.newKeySet();

  private static final Map<Object, Object> COMPARATORS =
      asMap(PrivateFields.read(WritableComparator.class, "comparators"));

  /** What the JVM's own classes registered, to be put back if a job replaces it. */
  private static final Map<Object, Object> SHARED_COMPARATORS = new ConcurrentHashMap<>();

  private static boolean servicesBound;

  private Registries() {}

  /** Hadoop finds file systems and codecs once, through whichever context loader asks first. */
  static synchronized void bindServices() {
    if (servicesBound) {
      return;
    }
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(SharedClassPath.LOADER);
    try {
      FileSystem.getFileSystemClass("file", null);
      load(CompressionCodecFactory.class.getName());
      servicesBound = true;
    } catch (IOException e) {
      throw new UncheckedIOException("Hadoop's local file system is not on the class path", e);
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  static void noteSharedEntries() {
    for (Map.Entry<Object, Object> entry : COMPARATORS.entrySet()) {
      if (loaderOf(entry.getValue()) == null
          && SharedClassPath.LOADER.equals(((Class<?>) entry.getKey()).getClassLoader())) {
        SHARED_COMPARATORS.put(entry.getKey(), entry.getValue());
      }
    }
  }

  /** The registered comparators, by key class, that are instances of the loader's classes. */
  static Map<Object, Object> comparatorsOf(@Nullable ClassLoader loader) {
    Map<Object, Object> own = new HashMap<>();
    for (Map.Entry<Object, Object> entry : COMPARATORS.entrySet()) {
      if (loader != null && loader.equals(loaderOf(entry.getValue()))) {
        own.put(entry.getKey(), entry.getValue());
      }
    }
    return own;
  }

  /** Whether other jobs would sort one of their key classes with this loader's comparator. */
  static boolean comparesSharedKeys(TaskClassLoader loader) {
    for (Object key : comparatorsOf(loader).keySet()) {
      if (loaderOf(key) == null) {
        return true;
      }
    }
    return false;
  }

  static void evict(TaskClassLoader closed) {
    restoreComparators();
    for (Table table : TABLES) {
      if (isTriggered(table.trigger, closed)) {
        sweep(table);
      }
    }
    if (isTriggered("com.fasterxml.jackson.databind.", closed)) {
      TypeFactory.defaultInstance().clearCache();
    }
    if (isTriggered("java.beans.", closed)) {
      Introspector.flushCaches();
    }
    if (isTriggered("java.util.ResourceBundle", closed)) {
      ResourceBundle.clearCache(closed);
    }
    if (isTriggered("java.security.Provider", closed)) {
      for (Provider provider : Security.getProviders()) {
        if (isStale(provider)) {
          Security.removeProvider(provider.getName());
        }
      }
    }
  }

  private static void restoreComparators() {
    for (Map.Entry<Object, Object> original : SHARED_COMPARATORS.entrySet()) {
      Object current = COMPARATORS.get(original.getKey());
      if (isStale(current)) {
        COMPARATORS.replace(original.getKey(), current, original.getValue());
      }
    }
    // A stock comparator keeps the configuration, and so the loader, of the last task to ask for
    // it.
    for (Object registered : COMPARATORS.values()) {
      if (registered instanceof WritableComparator comparator && isStock(comparator)) {
        Configuration last = comparator.getConf();
        if (last != null
            && last.getClassLoader() instanceof TaskClassLoader loader
            && loader.isClosed()) {
          Configuration neutral = new Configuration();
          neutral.setClassLoader(SharedClassPath.LOADER);
          comparator.setConf(neutral);
        }
      }
    }
  }

  private static boolean isStock(WritableComparator comparator) {
    return loaderOf(comparator) == null
        && comparator.getClass().getName().startsWith(HADOOP + "io.");
  }

  private static boolean isTriggered(String trigger, TaskClassLoader loader) {
    if (TRIGGERED.contains(trigger)) {
      return true;
    }
    for (String used : loader.sharedClassesUsed()) {
      if (used.startsWith(trigger)) {
        TRIGGERED.add(trigger);
        return true;
      }
    }
    return false;
  }

  private static void sweep(Table table) {
    Class<?> owner = load(table.owner);
    if (owner == null) {
      return;
    }
    for (String path : table.fields) {
      Object value = owner;
      for (String field : path.split("\\.", -1)) {
        value = value == null ? null : PrivateFields.read(value, field);
      }
      Map<Object, Object> map = asMap(value);
      // Hadoop guards some of these maps by their class, and some by themselves.
      synchronized (owner) {
        synchronized (map) {
          for (Iterator<Map.Entry<Object, Object>> all = map.entrySet().iterator();
              all.hasNext(); ) {
            Map.Entry<Object, Object> entry = all.next();
            if (isStale(entry.getKey()) || isStale(entry.getValue())) {
              all.remove();
            }
          }
        }
      }
    }
  }

  @SuppressWarnings("unchecked") // Only entries that the map already had are ever put into it.
  private static Map<Object, Object> asMap(@Nullable Object table) {
    if (table == null) {
      return new HashMap<>();
    }
    return (Map<Object, Object>)
        (table instanceof Map<?, ?> map ? map : ((Cache<?, ?>) table).asMap());
  }

  private static @Nullable Class<?> load(String name) {
    try {
      return Class.forName(name, true, SharedClassPath.LOADER);
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }

  private static boolean isStale(@Nullable Object value) {
    TaskClassLoader loader = loaderOf(value);
    return loader != null && loader.isClosed();
  }

  /** The slot's loader that defined this class, or this object's class, or made its loader. */
  private static @Nullable TaskClassLoader loaderOf(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    ClassLoader loader =
        (value instanceof Class<?> type ? type : value.getClass()).getClassLoader();
    while (loader != null && !(loader instanceof TaskClassLoader)) {
      loader = loader.getParent();
    }
    return (TaskClassLoader) loader;
  }
}
