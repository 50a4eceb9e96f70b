package io.millrace.dataflow;

import java.io.Serializable;

/** A key and a value. Either may be null. */
public record Pair<K, V>(K key, V value) implements Serializable {
  /** An order of any pairs, which {@code thenByDescending(Pair::value)} and the like can extend. */
  public static Order<Pair<?, ?>> byKey() {
    return Order.by(Pair::key);
  }

  /** The smallest value first. */
  public static Order<Pair<?, ?>> byValue() {
    return Order.by(Pair::value);
  }

  /** The largest value first. {@code thenBy(Pair::key)} settles ties. */
  public static Order<Pair<?, ?>> byValueDescending() {
    return Order.byDescending(Pair::value);
  }
}
