package io.millrace.dataflow.internal.hadoop;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The classes that the user has declared for what a format, mapper or reducer gives. */
record PairClasses(Class<?> keyClass, Class<?> valueClass) implements Serializable {
  static final PairClasses ANY = new PairClasses(Object.class, Object.class);

  Pair<?, ?> pair(@Nullable Object key, @Nullable Object value, Class<?> giver) {
    check(key, keyClass, "key", giver);
    check(value, valueClass, "value", giver);
    return new Pair<>(Erased.cast(key), Erased.cast(value));
  }

  private static void check(
      @Nullable Object given, Class<?> declared, String role, Class<?> giver) {
    if (given != null && !declared.isInstance(given)) {
      throw new DataflowException(
          giver.getSimpleName()
              + " gave a "
              + role
              + " of "
              + given.getClass()
              + ", where "
              + declared.getName()
              + " was declared");
    }
  }
}
