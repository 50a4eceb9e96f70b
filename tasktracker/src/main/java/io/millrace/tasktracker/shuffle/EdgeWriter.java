package io.millrace.tasktracker.shuffle;

import io.millrace.core.task.PageSink;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The producer's end of an edge. For one thread at a time. */
public interface EdgeWriter {
  /** The end of an edge that a {@link SortedInput} of the same order reads. */
  static EdgeWriter sorted(
      TaskContext context,
      PageSink sink,
      KeyOrder order,
      @Nullable Combiner combiner,
      long memory) {
    PartitionedWriter pages = new PartitionedWriter(context.memory(), sink, memory / 4);
    return combiner == null && order instanceof NormalizedOrder
        ? pages
        : new SortingWriter(context, pages, order, combiner, memory - memory / 4);
  }

  void write(RecordBatch batch) throws IOException;

  /** Sends all that is still held. */
  void finish() throws IOException;
}
