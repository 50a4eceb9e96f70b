package io.millrace.dataflow;

import static io.millrace.dataflow.internal.Erased.cast;

import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.function.Maker;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.function.QuadFunction;
import io.millrace.dataflow.function.ToDouble;
import io.millrace.dataflow.function.ToLong;
import io.millrace.dataflow.function.TripleFunction;
import io.millrace.dataflow.internal.aggregate.CombinedFold;
import io.millrace.dataflow.internal.aggregate.CountFold;
import io.millrace.dataflow.internal.aggregate.CustomFold;
import io.millrace.dataflow.internal.aggregate.DecimalSumFold;
import io.millrace.dataflow.internal.aggregate.DoubleSumFold;
import io.millrace.dataflow.internal.aggregate.ExtremeFold;
import io.millrace.dataflow.internal.aggregate.LongSumFold;
import io.millrace.dataflow.internal.aggregate.NumberExtremeFold;
import io.millrace.dataflow.internal.aggregate.RecordMaker;
import io.millrace.dataflow.internal.aggregate.SketchFold;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Ready-made aggregates, meant for static import.
 *
 * <pre>{@code
 * orders.keyBy(Order::customer).aggregate(all(count(), sumLong(Order::cents), Totals::new))
 * }</pre>
 *
 * <p>As in SQL, sums, means, minima, maxima and distinct counts skip null: a null element, or a
 * null that their function gives. Over no values, counts and sums are 0 and the others are null. A
 * function to a primitive can give null only as a method reference such as {@code Order::discount}.
 */
public final class Aggregates {
  private Aggregates() {}

  /** The number of elements, null ones included. */
  public static <T> Aggregate<T, Long> count() {
    return CountFold.of(null);
  }

  /** The number of elements that pass a test. */
  public static <T> Aggregate<T, Long> countIf(Condition<? super T> test) {
    return CountFold.of(test);
  }

  /** The exact sum. The job fails if, and only if, the total does not fit a long. */
  public static <T> Aggregate<T, Long> sumLong(ToLong<? super T> number) {
    return LongSumFold.sum(number);
  }

  /** The sum, whose last digits depend on how the elements are partitioned. */
  public static <T> Aggregate<T, Double> sumDouble(ToDouble<? super T> number) {
    return DoubleSumFold.sum(number);
  }

  /** The exact sum at any size, with the most decimal places that any term has. */
  public static <T> Aggregate<T, BigDecimal> sumDecimal(MapFunction<? super T, BigDecimal> number) {
    return DecimalSumFold.sum(number);
  }

  /** The arithmetic mean of ints, longs or doubles. */
  public static <T> Aggregate<T, Double> mean(ToDouble<? super T> number) {
    return DoubleSumFold.mean(number);
  }

  /** The exact sum divided by the count, and rounded to 34 digits if it has more. */
  public static <T> Aggregate<T, BigDecimal> meanDecimal(
      MapFunction<? super T, BigDecimal> number) {
    return DecimalSumFold.mean(number);
  }

  /** The least of any values that could be keys, by {@link Order#natural}; the first of equals. */
  public static <T, V> Aggregate<T, V> min(MapFunction<? super T, ? extends V> value) {
    return ExtremeFold.of(value, false);
  }

  /** The greatest, as for {@link #min}. */
  public static <T, V> Aggregate<T, V> max(MapFunction<? super T, ? extends V> value) {
    return ExtremeFold.of(value, true);
  }

  /** A faster {@link #min} for longs. */
  public static <T> Aggregate<T, Long> minLong(ToLong<? super T> number) {
    return NumberExtremeFold.ofLongs(number, false);
  }

  /** A faster {@link #max} for longs. */
  public static <T> Aggregate<T, Long> maxLong(ToLong<? super T> number) {
    return NumberExtremeFold.ofLongs(number, true);
  }

  /** A faster {@link #min} for doubles, in the order of {@link Double#compare}. */
  public static <T> Aggregate<T, Double> minDouble(ToDouble<? super T> number) {
    return NumberExtremeFold.ofDoubles(number, false);
  }

  /** A faster {@link #max} for doubles, in the order of {@link Double#compare}. */
  public static <T> Aggregate<T, Double> maxDouble(ToDouble<? super T> number) {
    return NumberExtremeFold.ofDoubles(number, true);
  }

  /**
   * The number of different values, by HyperLogLog in at most 8 KB a group. It is all but exact up
   * to a thousand, and has a standard error of 1.2% beyond. Order and partitioning do not alter it.
   */
  public static <T> Aggregate<T, Long> approxDistinct(MapFunction<? super T, ?> value) {
    return SketchFold.of(value);
  }

  /**
   * Combines elements two at a time, in their order. The function must be associative, and may
   * change and return either argument.
   */
  public static <T> Aggregate<T, T> reducing(PairFunction<T, T, T> combine) {
    return CustomFold.of(null, combine, combine);
  }

  /**
   * An aggregate of a program's own, whose result is its state. Both functions may change or keep
   * their arguments. Elements and states must be values that a dataset can hold, and one group's
   * state must fit in memory.
   *
   * @param zero makes a new state of no elements
   * @param add gives the state after one more element
   * @param merge gives one state for an earlier and a later one
   */
  public static <T, S> Aggregate<T, S> of(
      Maker<S> zero, PairFunction<S, T, S> add, PairFunction<S, S, S> merge) {
    return CustomFold.of(zero, add, merge);
  }

  /** Two aggregates in one pass. */
  public static <T, A, B, R> Aggregate<T, R> all(
      Aggregate<? super T, A> first,
      Aggregate<? super T, B> second,
      PairFunction<? super A, ? super B, ? extends R> combine) {
    return CombinedFold.of(
        List.of(first, second), results -> combine.apply(cast(results[0]), cast(results[1])));
  }

  /** Three aggregates in one pass. */
  public static <T, A, B, C, R> Aggregate<T, R> all(
      Aggregate<? super T, A> first,
      Aggregate<? super T, B> second,
      Aggregate<? super T, C> third,
      TripleFunction<? super A, ? super B, ? super C, ? extends R> combine) {
    return CombinedFold.of(
        List.of(first, second, third),
        results -> combine.apply(cast(results[0]), cast(results[1]), cast(results[2])));
  }

  /** Four aggregates in one pass. */
  public static <T, A, B, C, D, R> Aggregate<T, R> all(
      Aggregate<? super T, A> first,
      Aggregate<? super T, B> second,
      Aggregate<? super T, C> third,
      Aggregate<? super T, D> fourth,
      QuadFunction<? super A, ? super B, ? super C, ? super D, ? extends R> combine) {
    return CombinedFold.of(
        List.of(first, second, third, fourth),
        results ->
            combine.apply(cast(results[0]), cast(results[1]), cast(results[2]), cast(results[3])));
  }

  /**
   * Any number of aggregates in one pass, one for each component of a record, in their order.
   *
   * @throws DataflowException at once, if their number or a known result type does not match
   */
  @SafeVarargs
  public static <T, R extends Record> Aggregate<T, R> into(
      Class<R> record, Aggregate<? super T, ?>... components) {
    List<Aggregate<?, ?>> parts = new ArrayList<>();
    for (Aggregate<?, ?> component : components) {
      parts.add(component);
    }
    return RecordMaker.of(record, parts);
  }
}
