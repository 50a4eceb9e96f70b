package io.millrace.dataflow;

import io.millrace.dataflow.function.MapFunction;
import java.io.Serializable;

/**
 * Turns any number of elements into one result, partly before they are shuffled. Only {@link
 * Aggregates} makes these; {@link Aggregates#of} takes a program's own functions.
 *
 * @param <T> the elements
 * @param <R> the result
 */
public interface Aggregate<T, R> extends Serializable {
  /** The same aggregate with a last step for each result, a null one included. */
  <U> Aggregate<T, U> andThen(MapFunction<? super R, ? extends U> finish);
}
