package io.millrace.dataflow.internal.codec;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;

/** The documented order of two keys of one type, worked out on objects. */
final class ReferenceOrder implements Comparator<Object> {
  @Override
  @SuppressWarnings("unchecked")
  public int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a != null, b != null);
    } else if (a instanceof String text) {
      return Arrays.compare(text.codePoints().toArray(), ((String) b).codePoints().toArray());
    } else if (a instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) b);
    } else if (a instanceof Double || a instanceof Float) {
      double x = ((Number) a).doubleValue();
      double y = ((Number) b).doubleValue();
      return x == y ? 0 : Double.compare(x, y);
    }
    List<?> left = members(a);
    return left == null
        ? ((Comparable<Object>) a).compareTo(b)
        : Arrays.compare(left.toArray(), members(b).toArray(), this);
  }

  private List<?> members(Object value) {
    if (value instanceof Set<?> set) {
      Set<Object> sorted = new TreeSet<>(this);
      sorted.addAll(set);
      return new ArrayList<>(sorted);
    } else if (value instanceof Map<?, ?> map) {
      return members(map.entrySet());
    }
    return parts(value);
  }

  /** What a value is made of, in the order of iteration, or null if it has no parts. */
  static List<?> parts(Object value) {
    List<Object> parts = new ArrayList<>();
    if (value instanceof Collection<?> collection) {
      parts.addAll(collection);
    } else if (value instanceof Map<?, ?> map) {
      parts.addAll(map.entrySet());
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue());
    } else if (value instanceof Optional<?> optional) {
      return optional.stream().toList();
    } else if (value instanceof Period period) {
      return List.of(period.getYears(), period.getMonths(), period.getDays());
    } else if (value instanceof ZoneId zone && !(value instanceof ZoneOffset)) {
      return List.of(zone.getId());
    } else if (value instanceof DoubleWritable number) {
      return List.of(number.get());
    } else if (value instanceof FloatWritable number) {
      return List.of(number.get());
    } else if (value.getClass().isArray()) {
      for (int i = 0; i < Array.getLength(value); i++) {
        parts.add(Array.get(value, i));
      }
    } else if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        try {
          parts.add(component.getAccessor().invoke(value));
        } catch (ReflectiveOperationException e) {
          throw new LinkageError(component.toString(), e);
        }
      }
    } else {
      return null;
    }
    return parts;
  }
}
