package io.millrace.dataflow.internal.plan;

import io.millrace.dataflow.io.BadRow;
import io.millrace.dataflow.io.FileSink;
import io.millrace.dataflow.io.JsonLines;

/** Where one source's bad rows go, and how many there were when it was last read. */
public final class RejectLog {
  private final String directory;
  private boolean written;
  private volatile long count;

  public RejectLog(String directory) {
    this.directory = directory;
  }

  /** Each reading of the source replaces what the previous one wrote. */
  public FileSink<BadRow> sink() {
    FileSink<BadRow> sink = JsonLines.of(BadRow.class).to(directory);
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
