package io.millrace.tasktracker.isolation;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reaches the caches of Hadoop and its libraries, which offer no way to remove an entry. */
final class PrivateFields {
  private PrivateFields() {}

  /** A field of {@code holder}, or a static one if that is a class; null if there is none. */
  static @Nullable Object read(Object holder, String name) {
    Field field = find(holder instanceof Class<?> type ? type : holder.getClass(), name);
    try {
      return field == null ? null : field.get(holder);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot read " + field, e);
    }
  }

  static void writeStatic(Class<?> type, String name, @Nullable Object value) {
    Field field = find(type, name);
    try {
      if (field != null) {
        field.set(null, value);
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot write " + field, e);
    }
  }

  private static @Nullable Field find(Class<?> type, String name) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      Class<?> above = type.getSuperclass();
      if (above != null && !above.getModule().isNamed()) {
        return find(above, name);
      }
      LoggerFactory.getLogger(PrivateFields.class)
          .debug("This version of {} has no field {}", type, name);
      return null;
    }
  }
}
