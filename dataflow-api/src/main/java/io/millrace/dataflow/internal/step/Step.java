package io.millrace.dataflow.internal.step;

import java.io.Serializable;

/** An operator as it is shipped to tasks. */
public interface Step extends Serializable {
  /** Starts the operator for one task. The last step of a task has no use for {@code next}. */
  Receiver open(StepContext context, Receiver next) throws Exception;

  /** Whether it holds records, and so needs a part of the task's memory. */
  default boolean usesMemory() {
    return false;
  }
}
