package io.millrace.dataflow.internal.io;

import io.millrace.dataflow.io.BadRow;
import java.util.function.Supplier;

/** Takes what a source reads from one split. The source beats the task's pulse as it goes. */
public interface Reading<T> extends TaskScope {
  /** Runs the task's operators on a row. What they throw must pass through the source as it is. */
  void emit(T row) throws Exception;

  /** Sets a row aside if the user asked for that, and otherwise fails the job with it. */
  void reject(BadRow row) throws Exception;

  /** Names who can say, from any thread, which file and line or offset is being read. */
  void locate(Supplier<String> place);
}
