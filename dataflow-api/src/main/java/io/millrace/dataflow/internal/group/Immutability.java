package io.millrace.dataflow.internal.group;

import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Knows which values can be shared, because nobody can change them. For one thread. */
public final class Immutability {
  /** Also ends the walk through a record that contains itself. */
  private static final int MAX_DEPTH = 8;

  private static final Set<Class<?>> IMMUTABLE_CLASSES =
      Set.of(
          String.class,
          Long.class,
          Integer.class,
          Short.class,
          Byte.class,
          Double.class,
          Float.class,
          Boolean.class,
          Character.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class);
  private static final ClassValue<Boolean> ANSWERS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return isImmutable(type, MAX_DEPTH);
        }
      };

  private Class<?> latestClass = String.class;
  private boolean latestAnswer = true;

  /** Whether neither the value nor anything in it can change. False when in doubt. */
  public boolean holdsFor(@Nullable Object value) {
    if (value == null) {
      return true;
    }
    if (value.getClass() != latestClass) {
      latestClass = value.getClass();
      latestAnswer = ANSWERS.get(latestClass);
    }
    return latestAnswer;
  }

  private static boolean isImmutable(Class<?> type, int depth) {
    if (!type.isRecord()) {
      return type.isPrimitive()
          || IMMUTABLE_CLASSES.contains(type)
          || Enum.class.isAssignableFrom(type)
          || (!type.isArray() && type.getPackageName().equals("java.time"));
    }
    for (RecordComponent component : type.getRecordComponents()) {
      if (depth == 0 || !isImmutable(component.getType(), depth - 1)) {
        return false;
      }
    }
    return true;
  }
}
