package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes one value of another. */
@FunctionalInterface
public interface MapFunction<T, R> extends Serializable {
  R apply(T value) throws Exception;
}
