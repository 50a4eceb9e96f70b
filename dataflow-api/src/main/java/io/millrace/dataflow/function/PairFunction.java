package io.millrace.dataflow.function;

import java.io.Serializable;

/** Makes one value of two. */
@FunctionalInterface
public interface PairFunction<A, B, R> extends Serializable {
  R apply(A first, B second) throws Exception;
}
