package io.millrace.dataflow.internal.step;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.codec.Codec;

/** What a task gives one of its operators. */
public interface StepContext {
  TaskContext task();

  /** The bytes that this operator may hold before it spills. May be as little as one page. */
  long memory();

  /** A codec for one use, such as one side's values, since it remembers the class it last met. */
  Codec newCodec();

  /**
   * The operator's second input: the partition that matches the one in hand, or all of it if it is
   * broadcast.
   */
  StoredElements side();

  /** Where the last step of a stage that stores records writes them. */
  RecordTarget output();
}
