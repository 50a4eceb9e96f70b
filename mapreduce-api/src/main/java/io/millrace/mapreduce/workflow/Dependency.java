package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One job needs something of another. Either its records are handed over, or it waits. */
final class Dependency {
  final WorkflowJob producer;
  final WorkflowJob consumer;

  /** The consumer's input that is all of the producer's output, if that is what it needs. */
  final @Nullable JobInput input;

  /** Why the consumer waits for the producer's directory, as a sentence without its full stop. */
  @Nullable String obstacle;

  private Dependency(
      WorkflowJob producer,
      WorkflowJob consumer,
      @Nullable JobInput input,
      @Nullable String obstacle) {
    this.producer = producer;
    this.consumer = consumer;
    this.input = input;
    this.obstacle = obstacle;
  }

  static void addInput(WorkflowJob producer, WorkflowJob consumer, JobInput input) {
    new Dependency(producer, consumer, input, null).attach();
  }

  static void addWait(WorkflowJob producer, WorkflowJob consumer, String reason) {
    new Dependency(producer, consumer, null, reason).attach();
  }

  private void attach() {
    producer.outgoing.add(this);
    consumer.incoming.add(this);
  }

  boolean isFused() {
    return obstacle == null;
  }

  JobInput fusedInput() {
    return requireNonNull(input);
  }
}
