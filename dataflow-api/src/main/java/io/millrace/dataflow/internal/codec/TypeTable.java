package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.DataflowException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The classes that stored bytes refer to. Bytes carry only a hash of a class's name, so whoever
 * reads them must have been told the writer's {@link #names}. Safe for many threads.
 */
public final class TypeTable {
  private final ClassLoader loader;
  private final Map<Integer, String> namesById = new HashMap<>();
  private final Map<String, Class<?>> classes = new HashMap<>();

  /** A copy of the names, for questions that are asked for each record. */
  private volatile Set<String> published = Set.of();

  public TypeTable(ClassLoader loader) {
    this.loader = loader;
  }

  /**
   * Throws a {@code DataflowException} that names the field if values of this declared type cannot
   * be written. Object, interfaces and abstract classes pass: their values are checked as written.
   */
  public static void check(Class<?> type) {
    new TypeCheck(type).run();
  }

  public Codec newCodec() {
    return new TaggedCodec(new Forms(this));
  }

  /** The classes that this table's codecs have written or that it was told of, sorted. */
  public List<String> names() {
    return List.copyOf(new TreeSet<>(published));
  }

  /** Loads no class. Throws a {@code DataflowException} if two names have one id. */
  public synchronized void addNames(Collection<String> names) {
    try {
      for (String name : names) {
        String other = namesById.putIfAbsent(idOf(name), name);
        if (other != null && !other.equals(name)) {
          throw new DataflowException(
              "The names of the classes "
                  + other
                  + " and "
                  + name
                  + " have the same hash, so their values cannot be told apart. Rename one.");
        }
      }
    } finally {
      if (namesById.size() > published.size()) {
        published = Set.copyOf(namesById.values());
      }
    }
  }

  boolean knows(Class<?> type) {
    return published.contains(type.getName());
  }

  /** Returns the class's id. */
  synchronized int register(Class<?> type) {
    addNames(List.of(type.getName()));
    Class<?> other = classes.putIfAbsent(type.getName(), type);
    if (other != null && other != type) {
      throw new DataflowException(
          "Two class loaders have each loaded " + type.getName() + ". Use only one of them.");
    }
    return idOf(type.getName());
  }

  synchronized Class<?> classOf(int id) {
    String name = namesById.get(id);
    if (name == null) {
      throw new IllegalStateException(
          "Stored bytes refer to the class id " + Integer.toHexString(id) + ", not to " + names());
    }
    Class<?> known = classes.get(name);
    try {
      return known != null ? known : Class.forName(name, false, loader);
    } catch (ClassNotFoundException e) {
      throw new DataflowException(
          "Cannot read a stored " + name + ": the class is not on the job's class path", e);
    }
  }

  /** Thirty bits of FNV-1a, under which similar names do not collide as by their hashCode. */
  static int idOf(String name) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < name.length(); i++) {
      hash = (hash ^ name.charAt(i)) * 0x100000001b3L;
    }
    return Tag.CLASS_ID << 24 | (int) (hash ^ hash >>> 32);
  }
}
