package io.millrace.dataflow.internal.narrow;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.ship.Parcel;
import io.millrace.dataflow.internal.ship.Values;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import java.io.IOException;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Ends a stage with a parcel of its values as each task's product. */
public final class Collect implements Step {
  private static final long serialVersionUID = 1;
  private static final int BUFFER_BYTES = 64 << 10;

  @Override
  public Receiver open(StepContext context, Receiver next) {
    RunningTask running = RunningTask.current();
    Parcel.Packer packer = new Parcel.Packer(running.depot());
    Codec codec = context.newCodec();
    ByteSink buffer = new ByteSink(256);
    return new Receiver() {
      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws IOException {
        Values.append(value, codec, buffer);
        if (buffer.length() >= BUFFER_BYTES) {
          flush();
        }
      }

      private void flush() throws IOException {
        packer.write(buffer.array(), 0, buffer.length());
        buffer.truncate(0);
      }

      @Override
      public void finish() throws IOException {
        flush();
        running.result().product = packer.seal();
      }

      @Override
      public void close() {
        IOUtils.closeStream(packer);
      }
    };
  }
}
