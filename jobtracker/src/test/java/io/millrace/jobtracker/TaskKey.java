package io.millrace.jobtracker;

import io.millrace.core.tracker.AttemptId;

/** What the attempts of one task have in common. */
record TaskKey(String job, int stage, int task) {
  static TaskKey of(AttemptId id) {
    return new TaskKey(id.job(), id.stage(), id.task());
  }
}
