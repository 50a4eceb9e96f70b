package io.millrace.tasktracker.exchange;

import io.millrace.core.tracker.AttemptId;

/**
 * Names the pages that one attempt wrote for one partition of a pipelined output.
 *
 * @param firstPage how many of them to leave out
 */
public record PageRequest(int output, AttemptId producer, int partition, int firstPage) {
  public PageRequest(int output, AttemptId producer, int partition) {
    this(output, producer, partition, 0);
  }

  PageRequest from(int page) {
    return new PageRequest(output, producer, partition, page);
  }
}
