package io.millrace.peers.flink;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Adds up by key before the shuffle. DataStreams have no combiner, and would sort every record. */
final class PartialSums<I, K, V, O> extends AbstractStreamOperator<O>
    implements OneInputStreamOperator<I, O>, BoundedOneInput {
  private static final long serialVersionUID = 1;

  /** Adds a record to the sums. */
  interface Adder<I, K, V> extends Serializable {
    void add(I record, Map<K, V> sums);
  }

  /** Makes a record of a sum. */
  interface Emitter<K, V, O> extends Serializable {
    O record(K key, V sum);
  }

  private final Adder<I, K, V> adder;
  private final Emitter<K, V, O> emitter;
  private final HashMap<K, V> sums = new HashMap<>();

  PartialSums(Adder<I, K, V> adder, Emitter<K, V, O> emitter) {
    this.adder = adder;
    this.emitter = emitter;
  }

  @Override
  public void processElement(StreamRecord<I> element) {
    adder.add(element.getValue(), sums);
  }

  @Override
  public void endInput() {
    sums.forEach((key, sum) -> output.collect(new StreamRecord<>(emitter.record(key, sum))));
    sums.clear();
  }
}
