package io.millrace.dataflow.internal.run;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.io.BadRow;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes a source's rows to a task's first operator, and its bad rows to where they belong. */
final class SourceFeed implements Reading<Object> {
  private final RunningTask running;
  private final Receiver first;
  private final @Nullable BadRows badRows;
  private final Consumer<Supplier<String>> places;
  private Writing.@Nullable Writer<BadRow> rejects;

  SourceFeed(
      RunningTask running,
      Receiver first,
      @Nullable BadRows badRows,
      Consumer<Supplier<String>> places)
      throws Exception {
    this.running = running;
    this.first = first;
    this.badRows = badRows;
    this.places = places;
    Writing<BadRow> writing = badRows == null ? null : badRows.writing();
    rejects = writing == null ? null : writing.open(running, running.task().attempt().task());
  }

  @Override
  public void emit(Object row) throws Exception {
    first.accept(null, row);
  }

  @Override
  public void reject(BadRow row) throws Exception {
    if (badRows == null) {
      places.accept(() -> "");
      throw new DataflowException(describe(row));
    }
    if (rejects != null) {
      rejects.write(row);
      running.result().rejectedRows++;
    }
  }

  private static String describe(BadRow row) {
    return row.file()
        + ", "
        + row.place()
        + (row.column() == null ? "" : ", column " + row.column())
        + (row.value() == null ? "" : ", value '" + row.value() + "'")
        + ": "
        + row.reason();
  }

  @Override
  public void locate(Supplier<String> place) {
    places.accept(place);
  }

  void finish() throws Exception {
    if (rejects != null) {
      running.result().rejectReceipt = rejects.finish();
      rejects = null;
    }
  }

  void close() {
    if (rejects != null) {
      rejects.abandon();
    }
  }

  @Override
  public TaskContext task() {
    return running.task();
  }

  @Override
  public long memory() {
    return running.memory();
  }

  @Override
  public Codec newCodec() {
    return running.newCodec();
  }
}
