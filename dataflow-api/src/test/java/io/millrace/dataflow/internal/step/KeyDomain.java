package io.millrace.dataflow.internal.step;

import static java.util.Comparator.nullsFirst;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keys that are easy to get wrong, with their documented order and equality in plain Java. */
public enum KeyDomain {
  DOUBLES(
      Comparator.comparing((Double number) -> number + 0.0),
      Double.NEGATIVE_INFINITY,
      -1.5,
      -0.0,
      0.0,
      Double.MIN_VALUE,
      Double.POSITIVE_INFINITY,
      Double.NaN,
      Double.longBitsToDouble(0xfff8000000000001L)),
  STRINGS(
      Comparator.comparing((String text) -> text.codePoints().toArray(), Arrays::compare),
      "",
      "\0",
      "a",
      "a\0",
      "a\0b",
      "ab",
      "\uffff",
      "\ud83d\ude00",
      "long".repeat(200),
      "long".repeat(200) + "er"),
  DECIMALS(
      Comparator.<BigDecimal>naturalOrder(),
      new BigDecimal("-2"),
      new BigDecimal("0.00"),
      BigDecimal.ZERO,
      new BigDecimal("1.5"),
      new BigDecimal("1.50"),
      new BigDecimal("1E+2"),
      new BigDecimal("100")),
  ARRAYS(
      (long[] a, long[] b) -> Arrays.compare(a, b),
      new long[] {},
      new long[] {-1},
      new long[] {0},
      new long[] {0, 0},
      new long[] {0, 1}),
  MANY_LONGS(Comparator.<Long>naturalOrder(), longsAroundPowersOfTwo());

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final List<@Nullable Object> keys = new ArrayList<>();

  @SuppressWarnings("ImmutableEnumChecker") // Stateless.
  private final Comparator<Object> order;

  KeyDomain(Comparator<?> order, Object... keys) {
    this.order = nullsFirst(Erased.<Comparator<Object>>cast(order));
    this.keys.addAll(List.of(keys));
    this.keys.add(null);
  }

  public Comparator<Object> order() {
    return order;
  }

  /** The place of the first key that equals this one, so equal keys have equal numbers. */
  public int numberOf(Object key) {
    int number = 0;
    while (order.compare(keys.get(number), key) != 0) {
      number++;
    }
    return number;
  }

  /**
   * Rows whose values are {@code prefix} and their index. About a quarter of the keys is absent.
   */
  public List<Pair<Object, String>> rows(Random random, int count, String prefix) {
    List<@Nullable Object> present = new ArrayList<>(keys);
    for (int absent = keys.size() / 4; absent > 0; absent--) {
      present.remove(random.nextInt(present.size()));
    }
    List<Pair<Object, String>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(new Pair<>(Erased.cast(present.get(random.nextInt(present.size()))), prefix + i));
    }
    return rows;
  }

  public <V> NavigableMap<Object, List<V>> groups(List<Pair<Object, V>> rows) {
    NavigableMap<Object, List<V>> groups = new TreeMap<>(order);
    for (Pair<Object, V> row : rows) {
      groups.computeIfAbsent(row.key(), key -> new ArrayList<>()).add(row.value());
    }
    return groups;
  }

  private static Object[] longsAroundPowersOfTwo() {
    List<Long> numbers = new ArrayList<>();
    for (int bit = 0; bit < Long.SIZE; bit++) {
      numbers.addAll(List.of(1L << bit, (1L << bit) - 1, -(1L << bit)));
    }
    return numbers.toArray();
  }
}
