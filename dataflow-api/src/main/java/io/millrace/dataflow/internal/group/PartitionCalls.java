package io.millrace.dataflow.internal.group;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.tasktracker.sort.PageCursor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Buffers each partition's values, and calls a function with them. */
final class PartitionCalls extends Receiver {
  private final EmitFunction<Iterable<?>, Object> function;
  private final ValueBuffer buffer;
  private final Codec codec;
  private final Pulse pulse;
  private final Outlet<Object> outlet;
  private final ByteSink encoded = new ByteSink(256);

  PartitionCalls(EmitFunction<Iterable<?>, Object> function, StepContext context, Receiver next) {
    this.function = function;
    buffer = new ValueBuffer(context, context.memory());
    codec = context.newCodec();
    pulse = context.task().pulse();
    outlet = new Outlet<>(next);
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws IOException {
    encoded.truncate(0);
    codec.writeValue(value, encoded);
    buffer.add(encoded.array(), 0, encoded.length());
  }

  @Override
  public void acceptStored(StoredElements elements) throws IOException {
    try (PageCursor stored = new PageCursor(elements.pages(), pulse)) {
      while (stored.next()) {
        buffer.add(stored.bytes(), stored.valueOffset(), stored.valueLength());
      }
    }
  }

  @Override
  public void end() throws Exception {
    buffer.endAdding();
    LentValues values = new LentValues(buffer, outlet);
    try {
      function.apply(values, outlet);
    } finally {
      values.takeBack();
      buffer.clear();
      outlet.check();
    }
  }
}
