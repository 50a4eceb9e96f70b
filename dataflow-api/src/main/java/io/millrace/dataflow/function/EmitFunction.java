package io.millrace.dataflow.function;

import java.io.Serializable;

/** Emits any number of results for one input. */
@FunctionalInterface
public interface EmitFunction<T, R> extends Serializable {
  void apply(T input, Emitter<R> results) throws Exception;
}
