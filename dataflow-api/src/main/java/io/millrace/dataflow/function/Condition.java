package io.millrace.dataflow.function;

import java.io.Serializable;

/** A test of one value. */
@FunctionalInterface
public interface Condition<T> extends Serializable {
  boolean test(T value) throws Exception;
}
