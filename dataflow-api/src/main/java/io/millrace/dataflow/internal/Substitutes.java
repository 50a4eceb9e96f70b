package io.millrace.dataflow.internal;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.BaseStream;

/** What to use in place of the common classes that can be neither stored nor written. */
public final class Substitutes {
  private Substitutes() {}

  /**
   * What to tell the user of a type that has been refused; {@code otherwise} if it is not known.
   */
  public static String advice(Type refused, String otherwise) {
    Class<?> type = TypeToken.of(refused).getRawType();
    if (Date.class.isAssignableFrom(type) || Calendar.class.isAssignableFrom(type)) {
      return switch (type.getName()) {
        case "java.sql.Date" -> "use a LocalDate instead";
        case "java.sql.Time" -> "use a LocalTime instead";
        default -> "use an Instant instead";
      };
    }
    return Map.Entry.class.isAssignableFrom(type) ? "use a Pair instead" : otherwise;
  }

  /** Whether a class yields elements, as a group's values do, without being a collection. */
  public static boolean onlyYields(Class<?> type) {
    return Iterator.class.isAssignableFrom(type)
        || BaseStream.class.isAssignableFrom(type)
        || (Iterable.class.isAssignableFrom(type)
            && !Collection.class.isAssignableFrom(type)
            && !Path.class.isAssignableFrom(type));
  }
}
