package io.millrace.dataflow.function;

/** Takes a function's results, each of which passes down the pipeline before the call returns. */
@FunctionalInterface
public interface Emitter<T> {
  void emit(T value);
}
