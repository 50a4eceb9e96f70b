package io.millrace.core.tracker;

import io.millrace.core.graph.Payload;
import java.util.List;

/** What a tasktracker tells the jobtracker, in the order it happened. */
public sealed interface Report {
  /**
   * Sent now and then while an attempt runs.
   *
   * @param fraction from 0 to 1
   * @param status the program's own words
   */
  record Progress(AttemptId attempt, float fraction, String status, List<Counter> counters)
      implements Report {}

  /**
   * The attempt has done its work and waits for permission to publish it.
   *
   * @param replaceable whether a later attempt can take back what this one publishes
   */
  record CommitRequested(AttemptId attempt, boolean replaceable) implements Report {
    public CommitRequested(AttemptId attempt) {
      this(attempt, false);
    }
  }

  /** The answer to {@link Command.CloseJob}: the job's scratch files are gone. */
  record JobClosed(String job) implements Report {}

  /** An attempt's last report, sent after it has cleaned up. Its slot is free. */
  sealed interface Ended extends Report {
    AttemptId attempt();
  }

  /**
   * Never sent before every producer of the attempt's inputs has finished or been skipped.
   *
   * @param digest equal for two attempts only if their outputs hold the same records in the same
   *     order
   */
  record Succeeded(
      AttemptId attempt, String status, List<Counter> counters, Payload result, long digest)
      implements Ended {
    public static final long NO_DIGEST = 0;

    public Succeeded(AttemptId attempt, String status, List<Counter> counters) {
      this(attempt, status, counters, Payload.EMPTY, NO_DIGEST);
    }
  }

  /**
   * The attempt's program failed, or showed no sign of life for too long.
   *
   * @param diagnostics the cause and its place, ready to be shown to the user
   * @param fatal whether the job must fail at once, as when output is half published
   */
  record Failed(AttemptId attempt, String diagnostics, boolean fatal) implements Ended {}

  /** The attempt stopped because of a {@link Command.Kill}. */
  record Killed(AttemptId attempt) implements Ended {}

  /**
   * The attempt stopped, through no fault of its own, because a producer's pages are unreadable.
   */
  record InputLost(AttemptId attempt, AttemptId producer, String diagnostics) implements Ended {}
}
