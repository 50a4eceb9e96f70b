package io.millrace.tasktracker.exchange;

import io.millrace.core.tracker.Producer;
import java.util.List;

/** The jobtracker's latest word on each task of a producing stage. */
final class ProducerTable {
  private final Producer[] producers;

  ProducerTable(int tasks) {
    producers = new Producer[tasks];
  }

  synchronized void update(List<Producer> news) {
    for (Producer producer : news) {
      producers[producer.attempt().task()] = producer;
    }
    notifyAll();
  }

  /** Waits until the task has an attempt to read, or is skipped. */
  Producer awaitStart(int task, Waiter waiter) {
    return waiter.await(
        this,
        () -> {
          Producer producer = producers[task];
          return producer == null || producer.state() == Producer.State.WITHDRAWN ? null : producer;
        });
  }

  /**
   * Waits until this attempt, or a later one with the same records, has finished. If it is
   * withdrawn, the waiter is killed instead.
   */
  void awaitEnd(Producer started, Waiter waiter) {
    if (started.state() != Producer.State.RUNNING) {
      return;
    }
    waiter.await(
        this,
        () -> {
          Producer now = producers[started.attempt().task()];
          return now.state() == Producer.State.FINISHED ? now : null;
        });
  }
}
