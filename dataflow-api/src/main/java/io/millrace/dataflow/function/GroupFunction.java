package io.millrace.dataflow.function;

import java.io.Serializable;

/** Emits any number of results for one key. Its values are streamed, and can be read only once. */
@FunctionalInterface
public interface GroupFunction<K, V, R> extends Serializable {
  void apply(K key, Iterable<V> values, Emitter<R> results) throws Exception;
}
