package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes a long of a value, without boxing. */
@FunctionalInterface
public interface ToLong<T> extends Serializable {
  long apply(T value) throws Exception;
}
