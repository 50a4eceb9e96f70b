package io.millrace.dataflow;

import io.millrace.dataflow.function.MapFunction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An order of elements by one or more keys. Ascending, null comes first, strings go by code point,
 * NaN is the largest number, and records, lists and arrays go by their members in turn.
 */
public final class Order<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * One key of an order.
   *
   * @param key null if the element is its own key
   */
  public record Term<T>(@Nullable MapFunction<? super T, ?> key, boolean descending)
      implements Serializable {}

  private final List<Term<T>> terms;

  private Order(List<Term<T>> terms) {
    this.terms = List.copyOf(terms);
  }

  /** By the elements themselves. */
  public static <T> Order<T> natural() {
    return new Order<T>(List.of()).then(null, false);
  }

  public static <T, K> Order<T> by(MapFunction<T, K> key) {
    return new Order<T>(List.of()).then(key, false);
  }

  public static <T, K> Order<T> byDescending(MapFunction<T, K> key) {
    return new Order<T>(List.of()).then(key, true);
  }

  public <K> Order<T> thenBy(MapFunction<? super T, K> key) {
    return then(key, false);
  }

  public <K> Order<T> thenByDescending(MapFunction<? super T, K> key) {
    return then(key, true);
  }

  /** The same keys, each in the other direction. */
  public Order<T> reversed() {
    List<Term<T>> reversed = new ArrayList<>();
    for (Term<T> term : terms) {
      reversed.add(new Term<>(term.key(), !term.descending()));
    }
    return new Order<>(reversed);
  }

  public List<Term<T>> terms() {
    return terms;
  }

  private Order<T> then(@Nullable MapFunction<? super T, ?> key, boolean descending) {
    List<Term<T>> longer = new ArrayList<>(terms);
    longer.add(new Term<>(key, descending));
    return new Order<>(longer);
  }
}
