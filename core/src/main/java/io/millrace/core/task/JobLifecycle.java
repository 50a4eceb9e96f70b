package io.millrace.core.task;

/** What happens before and after a job's tasks. Each step is an attempt of its own. */
public interface JobLifecycle {
  /** Runs before any task, and again if its tasktracker is lost meanwhile. */
  void setUp(TaskContext context) throws Exception;

  /**
   * Runs once, after every task has ended well, and publishes the job's output. Its {@link
   * TaskContext#taskPayload} is the results of the job's tasks, one after the other.
   */
  void commit(TaskContext context) throws Exception;

  /** Asked when nobody saw how {@link #commit} ended: whether it is certain to have completed. */
  default boolean hasCommitted(TaskContext context) throws Exception {
    return false;
  }

  /**
   * Runs instead of, or after a failed, {@link #commit}, when no attempt is left. A growing job may
   * be aborted without having been set up.
   */
  void abort(TaskContext context, boolean killed) throws Exception;

  /**
   * Asked after {@link #setUp}: whether later steps on the same tasktracker should get this
   * instance, with its classes and open file systems. Otherwise each step gets a new one.
   */
  default boolean keepsState() {
    return false;
  }
}
