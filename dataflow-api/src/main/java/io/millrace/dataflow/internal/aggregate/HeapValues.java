package io.millrace.dataflow.internal.aggregate;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Primitives;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.record.RecordShape;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What holding a user's value as an object takes: whether it must be copied, and how much heap. */
final class HeapValues {
  static final int ARRAY_BYTES = 24;

  private static final int OBJECT_BYTES = 16;
  private static final int FIELD_BYTES = 8;
  private static final int ENTRY_BYTES = 48;
  private static final int SAMPLED_MEMBERS = 3;

  /** Anything deeper goes through the codec, which names a value that holds itself. */
  private static final int MAX_DEPTH = 8;

  private static final ClassValue<Layout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          return new Layout(type);
        }
      };

  private HeapValues() {}

  /** The value itself if it can never change, and otherwise a copy. */
  static @Nullable Object snapshot(@Nullable Object value, ValueForm form) {
    return isImmutable(value, 0) ? value : form.copy(value);
  }

  /** Whether every value of a class is its own snapshot. */
  static boolean isAlwaysImmutable(Class<?> type) {
    Layout layout = LAYOUTS.get(type);
    return layout.isScalar || (layout.shape != null && layout.openFields.length == 0);
  }

  /** Whether a class is a record of one or more primitives and nothing else. */
  static boolean isFlatRecord(Class<?> type) {
    Layout layout = LAYOUTS.get(type);
    return layout.shape != null
        && layout.objectFields.length == 0
        && !layout.shape.components().isEmpty();
  }

  /** An estimate, which looks at only a few members of a collection. */
  static long sizeOf(@Nullable Object value, ValueForm form) {
    return sizeOf(value, form, 0);
  }

  static long sizeOf(BigDecimal number) {
    return 3L * OBJECT_BYTES + (number.precision() <= 18 ? 0 : 64 + number.precision() / 2);
  }

  private static boolean isImmutable(@Nullable Object value, int depth) {
    if (value == null) {
      return true;
    }
    Layout layout = LAYOUTS.get(value.getClass());
    if (layout.shape == null || depth == MAX_DEPTH) {
      return layout.isScalar;
    }
    for (int field : layout.openFields) {
      if (!isImmutable(layout.shape.get(value, field), depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private static long sizeOf(@Nullable Object value, ValueForm form, int depth) {
    if (value == null) {
      return 0;
    }
    Layout layout = LAYOUTS.get(value.getClass());
    if (layout.isScalar) {
      return sizeOfScalar(value);
    }
    long size = depth < MAX_DEPTH ? sizeByMembers(value, layout, form, depth + 1) : -1;
    return size >= 0 ? size : ENTRY_BYTES + 4L * form.lengthOf(value);
  }

  private static long sizeOfScalar(Object value) {
    if (value instanceof String text) {
      return 2 * ARRAY_BYTES + 2L * text.length();
    } else if (value instanceof BigDecimal number) {
      return sizeOf(number);
    } else if (value instanceof BigInteger number) {
      return 64L + number.bitLength() / Byte.SIZE;
    }
    return OBJECT_BYTES + FIELD_BYTES;
  }

  /** Negative for a class whose members are not known. */
  private static long sizeByMembers(Object value, Layout layout, ValueForm form, int depth) {
    if (layout.shape != null) {
      long size = OBJECT_BYTES + (long) FIELD_BYTES * layout.shape.components().size();
      for (int field : layout.objectFields) {
        size += sizeOf(layout.shape.get(value, field), form, depth);
      }
      return size;
    } else if (value instanceof Collection<?> members) {
      int entry = members instanceof RandomAccess ? FIELD_BYTES : ENTRY_BYTES;
      return sizeOfAll(members, entry, form, depth);
    } else if (value instanceof Map<?, ?> map) {
      return sizeOfAll(map.keySet(), ENTRY_BYTES, form, depth)
          + sizeOfAll(map.values(), 0, form, depth);
    } else if (value instanceof Object[] members) {
      return sizeOfAll(Arrays.asList(members), FIELD_BYTES, form, depth);
    } else if (value.getClass().isArray()) {
      return ARRAY_BYTES + (value instanceof byte[] ? 1L : Long.BYTES) * Array.getLength(value);
    }
    return -1;
  }

  private static long sizeOfAll(Collection<?> members, int entryBytes, ValueForm form, int depth) {
    long sampledBytes = 0;
    int sampled = 0;
    Iterator<?> first = members.iterator();
    for (; sampled < SAMPLED_MEMBERS && first.hasNext(); sampled++) {
      sampledBytes += sizeOf(first.next(), form, depth);
    }
    if (first.hasNext() && members instanceof List<?> list) {
      sampledBytes += sizeOf(list.get(list.size() - 1), form, depth);
      sampled++;
    }
    return 2 * ENTRY_BYTES + members.size() * (entryBytes + sampledBytes / Math.max(1, sampled));
  }

  /** Whether a type is a plain immutable value, such as a number, a string or a date. */
  private static boolean isScalar(Class<?> type) {
    return Primitives.unwrap(type).isPrimitive()
        || Enum.class.isAssignableFrom(type)
        || type == String.class
        || type == BigDecimal.class
        || type == BigInteger.class
        || type == UUID.class
        || (!type.isArray() && type.getPackageName().equals("java.time"));
  }

  private static final class Layout {
    final boolean isScalar;
    final @Nullable RecordShape<Object> shape;
    final int[] objectFields;

    /** The components of a record whose declared type leaves open whether they can change. */
    final int[] openFields;

    Layout(Class<?> type) {
      isScalar = isScalar(type);
      shape = type.isRecord() ? Erased.cast(RecordShape.of(type)) : null;
      List<RecordComponent> components = shape == null ? List.of() : shape.components();
      List<Integer> objects = new ArrayList<>();
      List<Integer> open = new ArrayList<>();
      for (int field = 0; field < components.size(); field++) {
        Class<?> declared = components.get(field).getType();
        if (!declared.isPrimitive()) {
          objects.add(field);
        }
        if (!isScalar(declared)) {
          open.add(field);
        }
      }
      objectFields = Ints.toArray(objects);
      openFields = Ints.toArray(open);
    }
  }
}
