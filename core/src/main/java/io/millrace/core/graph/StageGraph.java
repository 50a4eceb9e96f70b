package io.millrace.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;

/** Stages and edges, each known by its index. Edges point forward, so there is no cycle. */
public record StageGraph(List<Stage> stages, List<Edge> edges) {
  public StageGraph {
    stages = List.copyOf(stages);
    edges = List.copyOf(edges);
    for (Edge edge : edges) {
      checkArgument(
          0 <= edge.producer()
              && edge.producer() < edge.consumer()
              && edge.consumer() < stages.size(),
          "An edge must lead to a later one of the %s stages: %s",
          stages.size(),
          edge);
    }
  }

  /** The indexes of the edges that a stage reads. */
  public List<Integer> edgesInto(int stage) {
    return edgesAt(stage, true);
  }

  /** The indexes of the edges that a stage writes. */
  public List<Integer> edgesOutOf(int stage) {
    return edgesAt(stage, false);
  }

  public int partitions(int edge) {
    Edge route = edges.get(edge);
    return route.routing() == Edge.Routing.BROADCAST
        ? 1
        : stages.get(route.consumer()).tasks().size();
  }

  private List<Integer> edgesAt(int stage, boolean incoming) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < edges.size(); i++) {
      if ((incoming ? edges.get(i).consumer() : edges.get(i).producer()) == stage) {
        found.add(i);
      }
    }
    return found;
  }
}
