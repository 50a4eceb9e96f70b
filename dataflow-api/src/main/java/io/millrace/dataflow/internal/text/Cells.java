package io.millrace.dataflow.internal.text;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Primitives;
import io.millrace.dataflow.internal.text.Spelling.DecimalMark;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns single values into text and back, whatever the JVM's locale and time zone. Text that is no
 * value of its type, or could be two, gets an {@code IllegalArgumentException} with the reason.
 */
public final class Cells {
  /** Beyond this, a decimal's leading zeros are not worth spelling out. */
  private static final int MAX_PLAIN_SCALE = 100;

  /** Reads the values of one type. */
  public interface Parser {
    /** Returns null for null, and for blank text unless that is a value of the type. */
    @Nullable Object parse(@Nullable String text);
  }

  private Cells() {}

  public static boolean supports(Class<?> type) {
    return conversion(Primitives.wrap(type), Spelling.USUAL) != null;
  }

  /** Returns the boxed value. A primitive type must have one. */
  public static @Nullable Object parse(@Nullable String text, Class<?> type) {
    return parser(type, Spelling.USUAL).parse(text);
  }

  public static Parser parser(Class<?> type, Spelling spelling) {
    Class<?> boxed = Primitives.wrap(type);
    Function<String, Object> conversion = conversion(boxed, spelling);
    if (conversion == null) {
      throw new IllegalArgumentException(type.getTypeName() + " cannot be read from text");
    }
    return text -> {
      if (text != null) {
        boolean verbatim =
            boxed == String.class || (boxed == Character.class && text.length() == 1);
        String bare = verbatim ? text : CharMatcher.whitespace().trimFrom(text);
        if (verbatim || !bare.isEmpty() || boxed == byte[].class) {
          return conversion.apply(bare);
        }
      }
      if (type.isPrimitive()) {
        throw new IllegalArgumentException(
            "there is no value, which "
                + type
                + " needs; "
                + boxed.getSimpleName()
                + " can be null");
      }
      return null;
    };
  }

  /** Returns text that {@link #parse} turns into an equal value. */
  public static String format(Object value) {
    if (value instanceof BigDecimal decimal) {
      boolean plain = decimal.scale() >= 0 && decimal.scale() <= MAX_PLAIN_SCALE;
      return Numbers.readable(plain ? decimal.toPlainString() : decimal.toString());
    }
    if (value instanceof BigInteger) {
      return Numbers.readable(value.toString());
    }
    if (value instanceof Double number) {
      // Shortest, and the same on every JDK.
      return NumberOutput.toString(number.doubleValue(), true);
    }
    if (value instanceof Float number) {
      return NumberOutput.toString(number.floatValue(), true);
    }
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }

  /** Writes the values of one type so that a parser with the same spelling reads them back. */
  public static Function<Object, String> formatter(Class<?> type, Spelling spelling) {
    if (spelling.decimalMark() == DecimalMark.COMMA && Numbers.reads(Primitives.wrap(type))) {
      return value -> format(value).replace('.', ',');
    }
    if (spelling.datePattern() != null && Times.hasDate(type)) {
      return new Times(type, spelling)::format;
    }
    return Cells::format;
  }

  private static @Nullable Function<String, Object> conversion(Class<?> type, Spelling spelling) {
    if (type == String.class) {
      return text -> text;
    } else if (Numbers.reads(type)) {
      return text -> Numbers.parse(text, type, spelling.decimalMark());
    } else if (type == Boolean.class) {
      return Cells::truth;
    } else if (type == Character.class) {
      return Cells::character;
    } else if (type.isEnum()) {
      Object[] constants = type.getEnumConstants();
      return text -> constant(text, constants);
    } else if (type == UUID.class) {
      return Cells::uuid;
    } else if (type == byte[].class) {
      return Cells::bytes;
    }
    return Times.reads(type) ? new Times(type, spelling)::parse : null;
  }

  private static Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw new IllegalArgumentException("not true or false, yes or no, 1 or 0");
    };
  }

  private static Character character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException("not a single char");
    }
    return text.charAt(0);
  }

  private static Object constant(String text, Object[] constants) {
    for (Object constant : constants) {
      if (format(constant).equals(text)) {
        return constant;
      }
    }
    String words = words(text);
    List<Object> alike = new ArrayList<>();
    for (Object constant : constants) {
      if (words(format(constant)).equalsIgnoreCase(words)) {
        alike.add(constant);
      }
    }
    if (alike.size() == 1) {
      return alike.get(0);
    }
    throw new IllegalArgumentException(
        alike.isEmpty()
            ? "not one of " + Arrays.stream(constants).map(Cells::format).toList()
            : "could be any of " + alike);
  }

  /** Unlike in a column's name, signs count here: the grade {@code A-} is not {@code A}. */
  private static String words(String text) {
    return text.replace(' ', '_').replace('-', '_');
  }

  private static UUID uuid(String text) {
    try {
      UUID uuid = UUID.fromString(text);
      // The JDK also takes groups that are too short or too long.
      if (uuid.toString().equalsIgnoreCase(text)) {
        return uuid;
      }
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("not a UUID", e);
    }
    throw new IllegalArgumentException("not a UUID");
  }

  private static byte[] bytes(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("not Base64", e);
    }
  }
}
