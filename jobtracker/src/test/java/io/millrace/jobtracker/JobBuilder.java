package io.millrace.jobtracker;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Describes jobs whose programs never run. Stage {@code i} is named {@code "s" + i}. */
final class JobBuilder {
  private static final Program NO_PROGRAM = new Program("None", Payload.EMPTY);

  private final String id;
  private final List<Stage> stages = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private FailurePolicy policy = FailurePolicy.DEFAULT;
  private Isolation isolation = Isolation.LOADER;
  private int maxRunning = Integer.MAX_VALUE;
  private String output;
  private boolean growing;

  JobBuilder(String id) {
    this.id = id;
    this.output = "file:/out/" + id;
  }

  static TaskInput on(String host, String rack) {
    return new TaskInput(Payload.EMPTY, List.of(host), List.of(rack));
  }

  static Stage stage(int index, int tasks) {
    return stage(index, Collections.nCopies(tasks, TaskInput.NONE), FailurePolicy.DEFAULT);
  }

  static Stage stage(int index, List<TaskInput> tasks, FailurePolicy policy) {
    return new Stage("s" + index, NO_PROGRAM, tasks, policy);
  }

  /** Holds for the stages added after it. */
  JobBuilder policy(int maxAttempts, int toleratedTasks) {
    policy = new FailurePolicy(maxAttempts, toleratedTasks, 0);
    return this;
  }

  JobBuilder stages(int... sizes) {
    for (int size : sizes) {
      stage(Collections.nCopies(size, TaskInput.NONE));
    }
    return this;
  }

  JobBuilder stage(List<TaskInput> tasks) {
    return stage(stage(stages.size(), tasks, policy));
  }

  JobBuilder stage(Stage stage) {
    stages.add(stage);
    return this;
  }

  JobBuilder pipelined(int producer, int consumer) {
    return edge(producer, consumer, Storage.PIPELINED);
  }

  JobBuilder materialized(int producer, int consumer) {
    return edge(producer, consumer, Storage.MATERIALIZED);
  }

  JobBuilder edge(int producer, int consumer, Storage storage) {
    int consumers = stages.get(consumer).tasks().size();
    edges.add(
        Edge.partitioned(outputs.size(), stages.get(producer).tasks().size(), consumer, consumers));
    outputs.add(new Output(producer, consumers, storage));
    return this;
  }

  JobBuilder growing() {
    growing = true;
    return this;
  }

  JobBuilder inProcesses() {
    isolation = Isolation.PROCESS;
    return this;
  }

  JobBuilder maxRunning(int attempts) {
    maxRunning = attempts;
    return this;
  }

  JobBuilder output(String directory) {
    output = directory;
    return this;
  }

  JobSpec build() {
    Environment environment =
        new Environment(
            "user", Payload.EMPTY, Payload.EMPTY, isolation, List.of(), List.of(), false, "");
    return new JobSpec(
        id,
        id,
        new StageGraph(stages, outputs, edges),
        NO_PROGRAM,
        environment,
        List.of(output),
        maxRunning,
        growing);
  }
}
