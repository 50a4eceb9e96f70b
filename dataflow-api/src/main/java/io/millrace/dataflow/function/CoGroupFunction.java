package io.millrace.dataflow.function;

import java.io.Serializable;

/** Emits any number of results for one key of two datasets. Either side may be read repeatedly. */
@FunctionalInterface
public interface CoGroupFunction<K, V, W, R> extends Serializable {
  void apply(K key, Iterable<V> left, Iterable<W> right, Emitter<R> results) throws Exception;
}
