package io.millrace.dataflow.internal.narrow;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.RecordCursor;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.tasktracker.sort.PageCursor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ends a stage by writing its elements to its output. Stored records are copied as they are. */
public final class Store implements Step {
  private static final long serialVersionUID = 1;

  private final boolean keyed;

  public Store(boolean keyed) {
    this.keyed = keyed;
  }

  @Override
  public Receiver open(StepContext context, Receiver next) {
    RecordTarget output = context.output();
    Codec keys = context.newCodec();
    Codec values = context.newCodec();
    ByteSink record = new ByteSink(256);
    return new Receiver() {
      @Override
      public void accept(@Nullable Object key, @Nullable Object value) throws IOException {
        record.truncate(0);
        if (keyed) {
          keys.writeKey(key, record);
        }
        int keyLength = record.length();
        values.writeValue(value, record);
        output.write(record.array(), 0, keyLength, record.length() - keyLength);
      }

      @Override
      public void acceptStored(StoredElements elements) throws IOException {
        RecordCursor stored = new PageCursor(elements.pages(), context.task().pulse());
        while (stored.next()) {
          output.write(
              stored.bytes(), stored.keyOffset(), stored.keyLength(), stored.valueLength());
        }
      }
    };
  }
}
