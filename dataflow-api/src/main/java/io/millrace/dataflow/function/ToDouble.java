package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes a double of a value, without boxing. */
@FunctionalInterface
public interface ToDouble<T> extends Serializable {
  double apply(T value) throws Exception;
}
