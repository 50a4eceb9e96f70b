package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.Pulse;

/**
 * Passes batches of bytes from a writer's thread to a mapper's. Only one of the two runs at a time,
 * and the batch belongs to that one.
 */
final class Handover {
  /**
   * Large enough that changing threads costs little, and small enough for the processor's cache.
   */
  private static final int BATCH_BYTES = 256 * 1024;

  /** Whole records. */
  final ByteSink batch = new ByteSink(4096);

  private final Pulse pulse;
  private boolean mappersTurn = true;
  private boolean lastBatch;
  private boolean mapperLeft;

  Handover(Pulse pulse) {
    this.pulse = pulse;
  }

  /** The writer has added a record. */
  void recordEnded() {
    if (batch.length() >= BATCH_BYTES) {
      pass();
    }
  }

  /** The writer has no more. Returns when the mapper has ended well. */
  synchronized void finish() {
    lastBatch = true;
    pass();
  }

  synchronized void awaitMapper() {
    await(false);
  }

  /** The mapper has used the batch. Waits for the next, which may be empty; false if none comes. */
  synchronized boolean nextBatch() {
    if (lastBatch) {
      return false;
    }
    mappersTurn = false;
    notifyAll();
    await(true);
    return true;
  }

  /** The mapper has ended. If it failed, it has stopped the pulse. */
  synchronized void leave() {
    mapperLeft = true;
    mappersTurn = false;
    notifyAll();
  }

  private synchronized void pass() {
    pulse.beat();
    mappersTurn = !mapperLeft;
    notifyAll();
    await(false);
    batch.truncate(0);
  }

  private synchronized void await(boolean turnOfMapper) {
    boolean interrupted = false;
    while (mappersTurn != turnOfMapper && !pulse.isStopped()) {
      try {
        wait();
      } catch (InterruptedException e) {
        // Only stopping the attempt may end the wait, or both threads would use the batch.
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    pulse.beat();
  }
}
