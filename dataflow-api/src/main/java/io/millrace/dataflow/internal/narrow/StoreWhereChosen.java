package io.millrace.dataflow.internal.narrow;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/** Ends a stage by writing each value under the number of the partition that a function picks. */
public record StoreWhereChosen(MapFunction<?, Integer> chooser, int partitions) implements Step {
  @Override
  public Receiver open(StepContext context, Receiver next) {
    MapFunction<Object, Integer> erased = Erased.cast(chooser);
    Codec values = context.newCodec();
    ByteSink record = new ByteSink(256);
    return new Receiver() {
      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
        int partition = erased.apply(Erased.cast(value));
        if (partition < 0 || partition >= partitions) {
          throw new DataflowException(
              "partitionBy chose partition %d for %s, but they go from 0 to %d"
                  .formatted(partition, value, partitions - 1));
        }
        record.truncate(0);
        record.writeInt(partition);
        values.writeValue(value, record);
        context.output().write(record.array(), 0, Integer.BYTES, record.length() - Integer.BYTES);
      }
    };
  }
}
