package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes a new value at each call. */
@FunctionalInterface
public interface Maker<T> extends Serializable {
  T make() throws Exception;
}
