package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.io.BadRow;
import io.millrace.dataflow.io.FileSink;

/** Where one source's bad rows go, and how many there were when it was last read. */
public final class RejectLog {
  private final FileSink<BadRow> sink;
  private boolean written;
  private volatile long count;

  public RejectLog(FileSink<BadRow> sink) {
    this.sink = sink;
  }

  /** Each reading of the source replaces what the previous one wrote. */
  public FileSink<BadRow> sink() {
    return written ? sink.overwrite() : sink;
  }

  public void committed(long rows) {
    written = true;
    count = rows;
  }

  public long count() {
    return count;
  }
}
