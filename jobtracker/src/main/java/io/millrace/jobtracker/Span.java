package io.millrace.jobtracker;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one edge whose slices cover the same producers. An all-to-all edge is one span, and
 * a one-to-one edge has one for each task. Its counts let a change on either side pass to the other
 * only when it makes a difference there.
 */
final class Span {
  final OutputRun output;
  final StageRun consumer;
  final List<Task> producers;
  final List<Task> consumers = new ArrayList<>();

  /** How many consumers have input yet to read. */
  int hungryConsumers;

  /** How many of those have yet to start. */
  int starvingConsumers;

  /** Whether it had starving consumers when {@link Demand} last looked. */
  boolean starved;

  /** Whether the span counts in the {@link Task#demand} of its producers. */
  boolean demanding;

  /** How many attempts of its consumers stand or are retracted. */
  int standingConsumers;

  /** Rises whenever a producer is withdrawn. */
  int version;

  /** A consumer that has committed, after which the producers must not change. */
  @Nullable Task committed;

  private int unfinished;
  private int unstarted;
  private int streaming;

  Span(OutputRun output, int firstProducer, int endProducer, StageRun consumer) {
    this.output = output;
    this.consumer = consumer;
    producers = output.producer.tasks.subList(firstProducer, endProducer);
    for (Task producer : producers) {
      producer.readers.add(this);
      count(producer.supply, 1);
    }
  }

  boolean coversStage() {
    return producers.size() == output.producer.tasks.size();
  }

  Readiness readiness() {
    if (unfinished == 0) {
      return Readiness.READY;
    }
    return output.pipelined && unstarted == 0 ? Readiness.EARLY : Readiness.BLOCKED;
  }

  /** Whether a producer runs whose pages consumers may be reading. */
  boolean isStreaming() {
    return streaming > 0;
  }

  void producerMoved(Task.Supply from, Task.Supply to) {
    boolean streamed = isStreaming();
    Readiness before = readiness();
    count(from, -1);
    count(to, 1);
    if (readiness() != before || isStreaming() != streamed) {
      for (Task task : consumers) {
        consumer.refile(task);
      }
    }
  }

  void detach() {
    for (Task producer : producers) {
      // A long lineage is forgotten from its end.
      producer.readers.remove(producer.readers.lastIndexOf(this));
    }
  }

  private void count(Task.Supply supply, int change) {
    unfinished += supply == Task.Supply.COMPLETE ? 0 : change;
    unstarted += supply == Task.Supply.NONE || supply == Task.Supply.HIDDEN ? change : 0;
    streaming += supply == Task.Supply.COMING ? change : 0;
  }
}
