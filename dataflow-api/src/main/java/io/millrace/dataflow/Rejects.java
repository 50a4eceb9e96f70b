package io.millrace.dataflow;

import io.millrace.dataflow.internal.plan.RejectLog;
import io.millrace.dataflow.io.BadRow;
import io.millrace.dataflow.io.FileSink;
import io.millrace.dataflow.io.JsonLines;

/**
 * A directory for the rows of one source that do not parse, which then no longer fail the job. They
 * are committed with the action that reads the source.
 */
public final class Rejects {
  private final RejectLog log;
  private boolean taken;

  private Rejects(FileSink<BadRow> sink) {
    log = new RejectLog(sink);
  }

  /** As JSON Lines. */
  public static Rejects to(String directory) {
    return to(JsonLines.of(BadRow.class).to(directory));
  }

  /** In any format. With {@link FileSink#overwrite}, it replaces the rows of an earlier run. */
  public static Rejects to(FileSink<BadRow> sink) {
    return new Rejects(sink);
  }

  /**
   * How many rows were set aside by the last action that read the source, among those that it read.
   * A limit may stop it early.
   */
  public long count() {
    return log.count();
  }

  synchronized RejectLog take() {
    if (taken) {
      throw new DataflowException("Each source needs Rejects of its own, in their own directory");
    }
    taken = true;
    return log;
  }
}
