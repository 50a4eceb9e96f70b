package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.internal.Erased;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.io.Writable;

/** The classes as which lists, sets and maps come back. The first of each tag is its default. */
enum Container {
  ARRAY_LIST(Tag.LIST, ArrayList.class),
  LINKED_LIST(Tag.LIST, LinkedList.class),
  ARRAY_DEQUE(Tag.LIST, ArrayDeque.class),
  COPY_ON_WRITE_LIST(Tag.LIST, CopyOnWriteArrayList.class),
  HASH_SET(Tag.SET, LinkedHashSet.class),
  TREE_SET(Tag.SET, TreeSet.class),
  SKIP_LIST_SET(Tag.SET, ConcurrentSkipListSet.class),
  ENUM_SET(Tag.SET, EnumSet.class),
  HASH_MAP(Tag.MAP, LinkedHashMap.class),
  TREE_MAP(Tag.MAP, TreeMap.class),
  CONCURRENT_MAP(Tag.MAP, ConcurrentHashMap.class),
  SKIP_LIST_MAP(Tag.MAP, ConcurrentSkipListMap.class),
  ENUM_MAP(Tag.MAP, EnumMap.class);

  static final List<Container> ALL = List.of(values());

  final int tag;
  final Class<?> type;

  Container(int tag, Class<?> type) {
    this.tag = tag;
    this.type = type;
  }

  static boolean isContainer(Class<?> type) {
    return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
        && !type.isRecord()
        && !Writable.class.isAssignableFrom(type);
  }

  static Container defaultFor(int tag) {
    return tag == Tag.LIST ? ARRAY_LIST : tag == Tag.SET ? HASH_SET : HASH_MAP;
  }

  /** Throws {@link Unwritable} for a class that may hold or do more than its elements tell. */
  static Container of(Class<?> type) {
    for (Container container : ALL) {
      if (container.type == type) {
        return container;
      }
    }
    if (!isOnlyItsElements(type)) {
      throw new Unwritable(
          type,
          "a copy of its elements might behave differently. Copy them to an ArrayList, a"
              + " LinkedHashSet or a LinkedHashMap, or use a record.");
    } else if (EnumSet.class.isAssignableFrom(type)) {
      return ENUM_SET;
    } else if (Set.class.isAssignableFrom(type)) {
      return SortedSet.class.isAssignableFrom(type) ? TREE_SET : HASH_SET;
    } else if (Map.class.isAssignableFrom(type)) {
      return SortedMap.class.isAssignableFrom(type) ? TREE_MAP : HASH_MAP;
    }
    return Queue.class.isAssignableFrom(type) ? LINKED_LIST : ARRAY_LIST;
  }

  /** Views and immutable copies from the JDK or Guava are known by their interfaces alone. */
  private static boolean isOnlyItsElements(Class<?> type) {
    String home = type.getPackageName();
    return type == HashSet.class
        || type == HashMap.class
        || ((home.startsWith("java.") || home.endsWith("com.google.common.collect"))
            && (type.isMemberClass() || !Modifier.isPublic(type.getModifiers())));
  }

  static boolean anyFits(Class<?> declared) {
    for (Container container : ALL) {
      if (container.fits(declared)) {
        return true;
      }
    }
    return false;
  }

  static Unwritable unfit(Class<?> declared) {
    return new Unwritable(
        declared, "it cannot be read back as that class. Declare it as a List, a Set or a Map.");
  }

  boolean fits(Class<?> declared) {
    return declared.isAssignableFrom(type);
  }

  boolean holdsEnums() {
    return this == ENUM_SET || this == ENUM_MAP;
  }

  /** Takes the elements of the default container, which must have some if they are enums. */
  @SuppressWarnings({"JdkObsolete", "unchecked", "rawtypes"}) // The program chose the class.
  Object convert(Object filled) {
    return switch (this) {
      case ARRAY_LIST, HASH_SET, HASH_MAP -> filled;
      case LINKED_LIST -> new LinkedList<>((List<?>) filled);
      case ARRAY_DEQUE -> new ArrayDeque<>((List<?>) filled);
      case COPY_ON_WRITE_LIST -> new CopyOnWriteArrayList<>((List<?>) filled);
      case TREE_SET -> new TreeSet<>((Set<?>) filled);
      case SKIP_LIST_SET -> new ConcurrentSkipListSet<>((Set<?>) filled);
      case ENUM_SET -> EnumSet.copyOf((Collection) filled);
      case TREE_MAP -> new TreeMap<>((Map<?, ?>) filled);
      case CONCURRENT_MAP -> new ConcurrentHashMap<>((Map<?, ?>) filled);
      case SKIP_LIST_MAP -> new ConcurrentSkipListMap<>((Map<?, ?>) filled);
      case ENUM_MAP -> new EnumMap((Map) filled);
    };
  }

  /** An empty EnumSet or EnumMap. */
  Object noneOf(Class<?> enumClass) {
    Class<Container> anyEnum = Erased.cast(enumClass);
    return this == ENUM_SET ? EnumSet.noneOf(anyEnum) : new EnumMap<Container, Object>(anyEnum);
  }
}
