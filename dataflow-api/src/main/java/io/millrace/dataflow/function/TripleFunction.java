package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes one value of three. */
@FunctionalInterface
public interface TripleFunction<A, B, C, R> extends Serializable {
  R apply(A first, B second, C third) throws Exception;
}
