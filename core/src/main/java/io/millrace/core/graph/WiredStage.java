package io.millrace.core.graph;

import java.util.List;

/** All that a tasktracker must know to run a stage's tasks, whatever other stages it knows. */
public record WiredStage(
    int index,
    Program program,
    FailurePolicy failurePolicy,
    List<Outlet> outlets,
    List<Inlet> inlets) {
  public WiredStage {
    outlets = List.copyOf(outlets);
    inlets = List.copyOf(inlets);
  }

  /**
   * An {@link Output} with its index.
   *
   * @param producers how many tasks its stage has
   */
  public record Outlet(int output, int stage, int producers, int partitions, Storage storage) {
    public boolean isPipelined() {
      return storage == Storage.PIPELINED;
    }
  }

  /** An {@link Edge} with its index. */
  public record Inlet(int edge, Outlet source, List<Slice> slices) {}

  public Outlet outlet(int output) {
    for (Outlet outlet : outlets) {
      if (outlet.output == output) {
        return outlet;
      }
    }
    throw new IllegalArgumentException("Stage " + index + " does not write output " + output);
  }

  public Inlet inlet(int edge) {
    for (Inlet inlet : inlets) {
      if (inlet.edge == edge) {
        return inlet;
      }
    }
    throw new IllegalArgumentException("Stage " + index + " does not read edge " + edge);
  }
}
