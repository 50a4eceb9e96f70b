package io.millrace.dataflow.internal.run;

import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.tasktracker.sort.PageCursor;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Partitions of some edges, read one after another. */
final class EdgeElements implements StoredElements {
  private final TaskContext task;
  private final List<TaskPlan.Read> reads;
  private final Codec keys;
  private final Codec values;

  EdgeElements(RunningTask running, List<TaskPlan.Read> reads) {
    this.task = running.task();
    this.reads = reads;
    keys = running.newCodec();
    values = running.newCodec();
  }

  @Override
  public PageSource pages() {
    return new PageSource() {
      private int read;
      private int done;
      private @Nullable PageSource current;

      @Override
      public @Nullable PageLease next() throws IOException {
        while (true) {
          PageLease page = current == null ? null : current.next();
          if (page != null || read == reads.size()) {
            return page;
          }
          TaskPlan.Read range = reads.get(read);
          current = task.input(range.edge(), range.first() + done++);
          if (range.first() + done == range.end()) {
            read++;
            done = 0;
          }
        }
      }
    };
  }

  @Override
  public void decodeInto(Receiver receiver) throws Exception {
    boolean keyed = !reads.isEmpty() && reads.get(0).keyed();
    RecordCursor records = new PageCursor(pages(), task.pulse());
    while (records.next()) {
      byte[] bytes = records.bytes();
      receiver.accept(
          keyed ? keys.readKey(bytes, records.keyOffset()) : null,
          values.readValue(bytes, records.valueOffset(), records.valueLength()));
    }
  }
}
