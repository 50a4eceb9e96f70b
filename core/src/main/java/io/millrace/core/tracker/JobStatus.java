package io.millrace.core.tracker;

import java.util.List;

/**
 * A job at one moment.
 *
 * @param finishMillis 0 until the job has ended
 * @param failure why the job failed or was killed; otherwise empty
 */
public record JobStatus(
    String id,
    String name,
    State state,
    long startMillis,
    long finishMillis,
    List<StageStatus> stages,
    String failure) {
  /** A job ends only after its commit or abort has run and its scratch files are gone. */
  public enum State {
    RUNNING,
    SUCCEEDED,
    FAILED,
    KILLED
  }

  /**
   * One stage's share. The counts are of attempts.
   *
   * @param progress from 0 to 1
   * @param hostLocal those launched on a host of their input
   * @param rackLocal those launched elsewhere in a rack of their input
   * @param slotMillis the time for which ended attempts held slots
   */
  public record StageStatus(
      float progress,
      int running,
      int launched,
      int failed,
      int killed,
      int hostLocal,
      int rackLocal,
      long slotMillis) {}

  public boolean hasEnded() {
    return state != State.RUNNING;
  }
}
