package io.millrace.dataflow.internal.io;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What the driver offers a source that is cutting up its input. */
public interface SourcePlanning {
  /** Looks at one split, in a task. */
  interface Survey<S extends Split, R extends Serializable> extends Serializable {
    R of(S split, TaskScope scope) throws IOException;
  }

  Configuration configuration();

  /** How large splits should be for this much input. The engine packs smaller ones into tasks. */
  long splitBytes(long totalBytes);

  /**
   * Runs a stage that surveys each split, and returns the small findings in the same order. It
   * returns no findings if the plan is only being explained, when the splits will not be read.
   */
  <S extends Split, R extends Serializable> List<R> survey(List<S> splits, Survey<S, R> survey)
      throws IOException;
}
