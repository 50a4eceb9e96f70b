package io.millrace.core.tracker;

/**
 * The attempt whose pages stand for one producing task. A later entry for the same task replaces an
 * earlier one.
 *
 * @param worker where the attempt runs or ran
 */
public record Producer(AttemptId attempt, Worker worker, State state) {
  /** What a consumer may do with the attempt's pages. */
  public enum State {
    /** Read them as they come, but wait for the jobtracker's word that they are all there. */
    RUNNING,
    /** Read them to the end. */
    FINISHED,
    /** Nothing: the attempt failed or its pages are lost. Wait for another attempt. */
    WITHDRAWN,
    /** Go on without them: the task failed, and the job tolerates that. */
    SKIPPED
  }
}
