package io.millrace.jobtracker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.tracker.AttemptId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/**
 * The driver of a job. If that grows, it extends, awaits and releases at random, and then seals. It
 * repeats a call whose answer was lost with the jobtracker.
 */
final class SimulatedClient {
  private interface Call {
    /** Runs {@code done} once there is an answer. */
    void make(Scheduler scheduler, Runnable done) throws IOException;
  }

  private interface Order {
    void give(Scheduler scheduler) throws IOException;
  }

  private static final int NOT_CALLING = -1;

  private final String job;
  private final Simulation world;

  private final Random random;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final List<Integer> held = new ArrayList<>();
  private final Deque<Call> calls = new ArrayDeque<>();
  private CompletableFuture<?> answer = CompletableFuture.completedFuture(null);
  private int callingInEpoch = NOT_CALLING;
  private int callsLeft;

  SimulatedClient(JobSpec spec, Simulation world) {
    this.job = spec.id();
    this.world = world;
    random = world.random;
    callsLeft = spec.growing() ? 4 + random.nextInt(20) : -1;
    world.referee.jobs.put(job, spec);
    world.referee.graphs.put(job, spec.graph());
    calls.add(
        (scheduler, done) -> {
          if (scheduler.job(job) == null) {
            scheduler.submit(spec);
          }
          world.tracker.afterFlush(() -> world.referee.accepted.add(job));
          world.tracker.afterFlush(done);
        });
  }

  static Payload resultOf(AttemptId id) {
    return Payload.of((id.stage() + " " + id.task() + " " + id.number()).getBytes(UTF_8));
  }

  void offerStep(List<Runnable> steps) {
    // Throws what the check of the last results has thrown.
    var unused = answer.getNow(null);
    if (calls.isEmpty() && callsLeft >= 0) {
      plan();
    }
    if (!calls.isEmpty() && callingInEpoch != world.tracker.epoch) {
      steps.add(this::call);
    }
  }

  private void call() {
    callingInEpoch = world.tracker.epoch;
    try {
      calls
          .element()
          .make(
              world.tracker.take(),
              () -> {
                calls.remove();
                callingInEpoch = NOT_CALLING;
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void plan() {
    int kind = random.nextInt(10);
    if (callsLeft-- == 0) {
      tell(scheduler -> scheduler.seal(job));
    } else if (held.isEmpty() || kind < 4) {
      extend();
    } else if (kind < 8) {
      await(List.of(world.pick(held), held.get(held.size() - 1)));
    } else {
      release(world.pick(held));
    }
  }

  private void tell(Order order) {
    calls.add(
        (scheduler, done) -> {
          order.give(scheduler);
          world.tracker.afterFlush(done);
        });
  }

  private void extend() {
    int firstStage = stages.size();
    int firstOutput = outputs.size();
    int firstEdge = edges.size();
    for (int i = random.nextInt(3); i >= 0; i--) {
      addStage();
    }
    world.referee.graphs.put(job, new StageGraph(stages, outputs, edges));
    Extension more =
        new Extension(
            firstStage,
            stages.subList(firstStage, stages.size()),
            outputs.subList(firstOutput, outputs.size()),
            edges.subList(firstEdge, edges.size()));
    for (int i = random.nextInt(2); i >= 0; i--) {
      tell(scheduler -> scheduler.extend(job, more));
    }
    for (Edge edge : more.edges()) {
      if (random.nextBoolean()) {
        release(outputs.get(edge.output()).producer());
      }
    }
  }

  private void addStage() {
    int index = stages.size();
    Stage stage = world.jobs.stage(job, index, 6);
    List<Integer> readable = new ArrayList<>();
    for (int output = 0; output < outputs.size(); output++) {
      if (held.contains(outputs.get(output).producer())) {
        readable.add(output);
      }
    }
    for (int i = readable.isEmpty() ? 0 : random.nextInt(3); i > 0; i--) {
      int output = world.pick(readable);
      int producers = stages.get(outputs.get(output).producer()).tasks().size();
      edges.add(new Edge(output, index, slices(producers, stage.tasks().size())));
    }
    Storage storage = random.nextInt(4) == 0 ? Storage.MATERIALIZED : Storage.PIPELINED;
    for (int i = random.nextInt(3); i > 0; i--) {
      outputs.add(new Output(index, 1, storage));
    }
    stages.add(stage);
    held.add(index);
  }

  /** All-to-all, one-to-one, or ranges that may overlap or be empty. */
  private List<Slice> slices(int producers, int consumers) {
    int kind = producers == 0 ? 0 : random.nextInt(3);
    List<Slice> slices = new ArrayList<>();
    for (int task = 0; task < consumers; task++) {
      int first = random.nextInt(producers + 1);
      slices.add(
          switch (kind) {
            case 0 -> Slice.ofPartition(producers, 0);
            case 1 -> Slice.ofProducer(task % producers, 1);
            default -> new Slice(first, first + random.nextInt(producers - first + 1), 0, 1);
          });
    }
    return slices;
  }

  private void await(List<Integer> awaited) {
    calls.add(
        (scheduler, done) ->
            answer =
                scheduler
                    .awaitResults(job, awaited)
                    .thenAccept(
                        results -> {
                          if (results != null) {
                            world.referee.checkAnswer(
                                job, awaited, results.stream().map(this::attemptsOf).toList());
                          }
                          world.tracker.afterFlush(done);
                        }));
  }

  /** Leaves out the tasks that were skipped. */
  private List<AttemptId> attemptsOf(List<Payload> results) {
    return results.stream()
        .filter(result -> result.size() > 0)
        .map(result -> new String(result.toByteArray(), UTF_8).split(" ", -1))
        .map(
            n ->
                new AttemptId(
                    job, Integer.parseInt(n[0]), Integer.parseInt(n[1]), Integer.parseInt(n[2])))
        .toList();
  }

  private void release(Integer stage) {
    held.remove(stage);
    tell(scheduler -> scheduler.release(job, List.of(stage)));
  }
}
