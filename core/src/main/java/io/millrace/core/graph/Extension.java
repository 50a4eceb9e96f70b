package io.millrace.core.graph;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * More stages for a growing job, with their outputs and the edges into them. The indexes of all
 * three continue the job's.
 *
 * @param firstStage how many stages the job had before, by which a repeated extension is known
 */
public record Extension(
    int firstStage, List<Stage> stages, List<Output> outputs, List<Edge> edges) {
  public Extension {
    stages = List.copyOf(stages);
    outputs = List.copyOf(outputs);
    edges = List.copyOf(edges);
  }

  /**
   * Gives each stage its outputs and edges.
   *
   * @param earlier by index, the job's outputs that may still be read
   * @throws IllegalArgumentException if the parts do not fit together
   */
  public List<WiredStage> wire(
      int firstOutput, int firstEdge, Map<Integer, WiredStage.Outlet> earlier) {
    List<List<WiredStage.Outlet>> outlets = new ArrayList<>();
    List<List<WiredStage.Inlet>> inlets = new ArrayList<>();
    for (int i = 0; i < stages.size(); i++) {
      outlets.add(new ArrayList<>());
      inlets.add(new ArrayList<>());
    }
    List<WiredStage.Outlet> added = new ArrayList<>();
    for (Output output : outputs) {
      int index = firstOutput + added.size();
      int place = placeOf(output.producer(), "Output", index);
      int tasks = stages.get(place).tasks().size();
      WiredStage.Outlet outlet =
          new WiredStage.Outlet(
              index, output.producer(), tasks, output.partitions(), output.storage());
      added.add(outlet);
      outlets.get(place).add(outlet);
    }
    int index = firstEdge;
    for (Edge edge : edges) {
      int place = placeOf(edge.consumer(), "Edge", index);
      int own = edge.output() - firstOutput;
      WiredStage.Outlet source =
          own >= 0 && own < added.size() ? added.get(own) : earlier.get(edge.output());
      if (source == null) {
        throw new IllegalArgumentException(
            "Edge " + index + " reads output " + edge.output() + ", which is unknown or released");
      }
      checkFit(index, edge, source, stages.get(place).tasks().size());
      inlets.get(place).add(new WiredStage.Inlet(index++, source, edge.slices()));
    }
    List<WiredStage> wired = new ArrayList<>();
    for (Stage stage : stages) {
      int place = wired.size();
      wired.add(
          new WiredStage(
              firstStage + place,
              stage.program(),
              stage.failurePolicy(),
              outlets.get(place),
              inlets.get(place)));
    }
    return wired;
  }

  private int placeOf(int stage, String part, int index) {
    checkArgument(
        stage >= firstStage && stage - firstStage < stages.size(),
        "%s %s belongs to stage %s, which does not come with it",
        part,
        index,
        stage);
    return stage - firstStage;
  }

  private static void checkFit(int index, Edge edge, WiredStage.Outlet source, int consumers) {
    checkArgument(
        source.stage() < edge.consumer(),
        "Edge %s must lead to a later stage than %s",
        index,
        source.stage());
    checkArgument(
        edge.slices().size() == consumers,
        "Edge %s has %s slices for %s tasks",
        index,
        edge.slices().size(),
        consumers);
    for (Slice slice : edge.slices()) {
      checkArgument(
          slice.endProducer() <= source.producers() && slice.endPartition() <= source.partitions(),
          "Edge %s reads %s of an output with %s producers and %s partitions",
          index,
          slice,
          source.producers(),
          source.partitions());
    }
  }
}
