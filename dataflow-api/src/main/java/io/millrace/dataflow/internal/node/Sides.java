package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.internal.plan.Launcher;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Stored;
import java.io.IOException;

/**
 * Brings the equal keys of two datasets together, shuffling neither if it need not. One is streamed
 * through the operator, and the other is stored as its side.
 */
final class Sides {
  private final Planner planner;
  private final Pending streamed;
  private final Stored side;
  private final int partitions;
  private final boolean sideWasPartitioned;

  /** Launches the side. */
  Sides(Planner planner, Pending streamed, Pending side) throws IOException {
    this.planner = planner;
    this.streamed = streamed;
    partitions = commonPartitions(planner, streamed, side);
    sideWasPartitioned = side.hashPartitions() > 0 && side.hashPartitions() % partitions == 0;
    Launcher launcher = planner.launcher();
    this.side =
        sideWasPartitioned
            ? launcher.keep(side, true, planner.action().storage())
            : launcher.byHash(Launcher.storing(side, true), partitions, false);
  }

  private static int commonPartitions(Planner planner, Pending streamed, Pending side)
      throws IOException {
    if (streamed.hashPartitions() > 0) {
      return streamed.hashPartitions();
    }
    int ready = side.hashPartitions();
    if (ready > 0 && planner.sizing().suffice(ready, streamed.estimate())) {
      return ready;
    }
    return planner
        .launcher()
        .partitionsFor(streamed.estimate() >= side.estimate() ? streamed : side);
  }

  int partitions() {
    return partitions;
  }

  Stored side() {
    return side;
  }

  /** The kind of the side's edge, given that of a shuffle. */
  String sideEdge(String shuffle) {
    return sideWasPartitioned ? "forward, since it is already partitioned by key" : shuffle;
  }

  boolean isStreamedPartitioned() {
    return streamed.hashPartitions() == partitions;
  }

  Stored shuffleStreamed() throws IOException {
    return planner.launcher().byHash(Launcher.storing(streamed, true), partitions, false);
  }
}
