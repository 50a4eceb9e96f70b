package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes one value of four. */
@FunctionalInterface
public interface QuadFunction<A, B, C, D, R> extends Serializable {
  R apply(A first, B second, C third, D fourth) throws Exception;
}
