package io.millrace.tasktracker.exchange;

import io.millrace.core.tracker.AttemptId;

/**
 * Names the pages that one attempt wrote for one partition of a pipelined output.
 *
 * @param firstPage how many of them to leave out
 * @param partitionsAhead how many of the following partitions may come along, each whole
 * @param bytesAhead the most that those may hold together
 */
public record PageRequest(
    int output,
    AttemptId producer,
    int partition,
    int firstPage,
    int partitionsAhead,
    int bytesAhead) {
  public PageRequest(int output, AttemptId producer, int partition) {
    this(output, producer, partition, 0, 0, 0);
  }

  PageRequest from(int page) {
    return new PageRequest(output, producer, partition, page, partitionsAhead, bytesAhead);
  }

  PageRequest withAhead(int partitions, int bytes) {
    return new PageRequest(output, producer, partition, firstPage, partitions, bytes);
  }
}
