package io.millrace.core.task;

/** The code of a stage. Each attempt gets a new instance and a thread of its own. */
public interface TaskProgram {
  /** Does one attempt's work. Returning means success, and closes its outputs. */
  void run(TaskContext context) throws Exception;
}
