package io.millrace.core.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Stages, outputs and edges, each known by its index. Edges point forward, so there is no cycle.
 */
public record StageGraph(List<Stage> stages, List<Output> outputs, List<Edge> edges) {
  public static final StageGraph EMPTY = new StageGraph(List.of(), List.of(), List.of());

  public StageGraph {
    stages = List.copyOf(stages);
    outputs = List.copyOf(outputs);
    edges = List.copyOf(edges);
    var unused = new Extension(0, stages, outputs, edges).wire(0, 0, Map.of());
  }

  public static StageGraph of(Stage only) {
    return new StageGraph(List.of(only), List.of(), List.of());
  }

  /** Two stages, with a partition of output 0 for each task of the second, behind edge 0. */
  public static StageGraph shuffle(Stage producer, Stage consumer, Storage storage) {
    int partitions = consumer.tasks().size();
    return new StageGraph(
        List.of(producer, consumer),
        List.of(new Output(0, partitions, storage)),
        List.of(Edge.partitioned(0, producer.tasks().size(), 1, partitions)));
  }

  /** The graph as what it adds to an empty one. */
  public Extension asExtension() {
    return new Extension(0, stages, outputs, edges);
  }

  /** The indexes of the edges that a stage reads. */
  public List<Integer> edgesInto(int stage) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < edges.size(); i++) {
      if (edges.get(i).consumer() == stage) {
        found.add(i);
      }
    }
    return found;
  }

  /** The indexes of the outputs that a stage writes. */
  public List<Integer> outputsOf(int stage) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).producer() == stage) {
        found.add(i);
      }
    }
    return found;
  }
}
