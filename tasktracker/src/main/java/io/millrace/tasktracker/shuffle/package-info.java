/**
 * Records across an edge: partitioning and combining at the producer, order at the consumer.
 *
 * <p>With a normalized order the producer only partitions, and the consumer sorts by radix, with no
 * merge if all fits in memory. Any other order costs far more and runs on one thread, so each
 * producer sorts its own records and the consumer merges their runs.
 */
package io.millrace.tasktracker.shuffle;
