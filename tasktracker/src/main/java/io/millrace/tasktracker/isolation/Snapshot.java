package io.millrace.tasktracker.isolation;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** What some fields, and every object reachable from them, held at one moment. */
final class Snapshot {
  private static final int MAX_OBJECTS = 200_000;

  /** Classes whose instances never change, or change nothing that a task computes. */
  static final NameList IMMUTABLE =
      new NameList(
          """
          java.lang.String; java.lang.String$ java.lang.Boolean; java.lang.Character; java.lang.Byte;
          java.lang.Short; java.lang.Integer; java.lang.Long; java.lang.Float; java.lang.Double;
          java.lang.Class; java.math. java.time.Duration; java.time.format.DateTimeFormatter;
          java.util.Locale; java.util.regex.Pattern; java.nio.charset.Charset; java.net.URI;
          java.util.logging.Logger; org.slf4j. org.apache.log4j.Logger; org.apache.commons.logging.
          """);

  /** Collections that show all of their state to an iterator. */
  private static final NameList COLLECTIONS =
      new NameList(
          """
          java.util.ArrayList; java.util.LinkedList; java.util.ArrayDeque; java.util.Arrays$ArrayList;
          java.util.HashSet; java.util.LinkedHashSet; java.util.TreeSet; java.util.RegularEnumSet;
          java.util.JumboEnumSet; java.util.HashMap; java.util.LinkedHashMap; java.util.TreeMap;
          java.util.EnumMap; java.util.ImmutableCollections$ java.util.Collections$
          com.google.common.collect.RegularImmutable com.google.common.collect.SingletonImmutable
          """);

  /** Classes that show all of their state in {@code toString}. */
  private static final NameList PRINTABLE =
      new NameList(
          """
          java.lang.StringBuilder; java.lang.StringBuffer; java.util.concurrent.atomic.AtomicBoolean;
          java.util.concurrent.atomic.AtomicInteger java.util.concurrent.atomic.AtomicLong
          """);

  /** Thrown for an object whose state cannot be seen. */
  static final class OpaqueException extends Exception {
    private static final long serialVersionUID = 1;

    OpaqueException(String what) {
      super(what, null, false, false);
    }
  }

  /**
   * The direct contents of one object, or the statics of one class.
   *
   * @param witness an iterator that fails once its collection was changed, even if changed back: a
   *     hash table that has grown orders its keys differently
   */
  private record Node(
      Object holder,
      boolean statics,
      List<@Nullable Object> contents,
      @Nullable Iterator<?> witness) {}

  private final List<Node> nodes = new ArrayList<>();

  private Snapshot(Object root, boolean statics) throws OpaqueException {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Node> pending = new ArrayDeque<>();
    pending.add(new Node(root, statics, contents(root, statics), null));
    while (!pending.isEmpty()) {
      Node node = pending.remove();
      nodes.add(node);
      if (nodes.size() > MAX_OBJECTS) {
        throw new OpaqueException("more than " + MAX_OBJECTS + " objects");
      }
      for (Object value : node.contents) {
        if (value != null && !isImmutable(value) && seen.add(value)) {
          pending.add(new Node(value, false, contents(value, false), witness(value)));
        }
      }
    }
  }

  static Snapshot ofStatics(Class<?> type) throws OpaqueException {
    return new Snapshot(type, true);
  }

  static Snapshot ofObject(Object root) throws OpaqueException {
    return new Snapshot(root, false);
  }

  /** Whether every static variable of a class that has no initializer is still zero or null. */
  static boolean holdsDefaults(Class<?> type) throws OpaqueException {
    for (Field field : variables(type, true)) {
      Object unset = Array.get(Array.newInstance(field.getType(), 1), 0);
      if (!Modifier.isFinal(field.getModifiers()) && !Objects.equals(unset, read(field, null))) {
        return false;
      }
    }
    return true;
  }

  boolean isUnchanged() throws OpaqueException {
    for (Node node : nodes) {
      List<@Nullable Object> now = contents(node.holder, node.statics);
      if (now.size() != node.contents.size() || wasModified(node.witness)) {
        return false;
      }
      for (int i = 0; i < now.size(); i++) {
        if (!same(node.contents.get(i), now.get(i))) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean same(@Nullable Object before, @Nullable Object now) {
    return before == now || (before != null && isImmutable(before) && before.equals(now));
  }

  /** The contents of a primitive array, compared by value. */
  private static final class Primitives {
    private final Object array;

    Primitives(Object source) {
      int length = Array.getLength(source);
      array = Array.newInstance(source.getClass().getComponentType(), length);
      System.arraycopy(source, 0, array, 0, length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Primitives that && Objects.deepEquals(array, that.array);
    }

    @Override
    public int hashCode() {
      return Array.getLength(array);
    }
  }

  private static boolean isImmutable(Object value) {
    Class<?> type = value.getClass();
    if (type.getClassLoader() instanceof TaskClassLoader) {
      return false;
    }
    return value instanceof Primitives
        || value instanceof Enum
        || value instanceof Charset
        || IMMUTABLE.matches(type.getName() + ";");
  }

  private static @Nullable Iterator<?> witness(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().iterator();
    }
    return value instanceof Collection<?> collection ? collection.iterator() : null;
  }

  private static boolean wasModified(@Nullable Iterator<?> witness) {
    try {
      if (witness != null) {
        witness.next();
      }
      return false;
    } catch (NoSuchElementException exhausted) {
      return false;
    } catch (ConcurrentModificationException modified) {
      return true;
    }
  }

  private static List<@Nullable Object> contents(Object holder, boolean statics)
      throws OpaqueException {
    List<@Nullable Object> values = new ArrayList<>();
    if (statics) {
      for (Field field : variables((Class<?>) holder, true)) {
        values.add(read(field, null));
      }
    } else if (holder instanceof Object[] array) {
      Collections.addAll(values, array);
    } else if (holder.getClass().isArray()) {
      values.add(new Primitives(holder));
    } else {
      addInstanceState(holder, values);
    }
    return values;
  }

  private static void addInstanceState(Object holder, List<@Nullable Object> values)
      throws OpaqueException {
    Class<?> type = holder.getClass();
    while (!type.getModule().isNamed() && !COLLECTIONS.matches(type.getName() + ";")) {
      if (type == WritableComparator.class) {
        return; // Its own fields are scratch space, and a configuration that each lookup replaces.
      }
      for (Field field : variables(type, false)) {
        values.add(read(field, holder));
      }
      type = Objects.requireNonNull(type.getSuperclass());
    }
    String name = type.getName() + ";";
    if (COLLECTIONS.matches(name) && holder instanceof Map<?, ?> map) {
      values.addAll(map.keySet());
      values.addAll(map.values());
      values.add(map instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null);
    } else if (COLLECTIONS.matches(name) && holder instanceof Collection<?> collection) {
      values.addAll(collection);
      values.add(collection instanceof SortedSet<?> sorted ? sorted.comparator() : null);
    } else if (holder instanceof AtomicReference<?> reference) {
      values.add(reference.get());
    } else if (holder instanceof Optional<?> optional) {
      values.add(optional.orElse(null));
    } else if (PRINTABLE.matches(name) || type == BitSet.class) {
      values.add(holder.toString());
    } else if (type != Object.class
        && type != Enum.class
        && type != Record.class
        && type != Number.class) {
      throw new OpaqueException("a " + type.getName());
    }
  }

  private static List<Field> variables(Class<?> type, boolean statics) {
    List<Field> fields = new ArrayList<>();
    for (Field field : type.getDeclaredFields()) {
      // Some compilers fill their switch tables and class literals on first use.
      boolean compilersCache =
          field.isSynthetic()
              && (field.getName().startsWith("$SWITCH_TABLE$")
                  || field.getName().startsWith("class$"));
      if (Modifier.isStatic(field.getModifiers()) == statics && !compilersCache) {
        fields.add(field);
      }
    }
    return fields;
  }

  private static @Nullable Object read(Field field, @Nullable Object holder)
      throws OpaqueException {
    try {
      field.setAccessible(true);
      return field.get(holder);
    } catch (IllegalAccessException e) {
      throw new OpaqueException("the closed field " + field);
    }
  }
}
