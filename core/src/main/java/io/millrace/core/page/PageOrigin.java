package io.millrace.core.page;

import io.millrace.core.tracker.AttemptId;

/**
 * Which page a frame holds, so that one from another attempt, or out of turn, is noticed.
 *
 * @param sequence counts the attempt's pages for the partition from 0
 */
public record PageOrigin(int task, int attempt, int partition, int sequence) {
  public static PageOrigin of(AttemptId producer, int partition, int sequence) {
    return new PageOrigin(producer.task(), producer.number(), partition, sequence);
  }
}
