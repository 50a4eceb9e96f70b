package io.millrace.dataflow.internal.node;

import com.google.common.base.Preconditions;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.narrow.StoreWhereChosen;
import io.millrace.dataflow.internal.plan.Launcher;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.RangeShuffle;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Sizing;
import io.millrace.dataflow.internal.plan.Stored;
import io.millrace.dataflow.internal.run.Routing;
import io.millrace.dataflow.internal.ship.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the number of partitions that the user asks for, each of which then gets a task. */
public final class RepartitionNode extends Node {
  private static final int MAX_PARTITIONS = 100_000;

  /** How elements find their partition. */
  public enum Way {
    HASH,
    RANGE,
    IN_TURN,
    CHOSEN,
    /** Neighbours are merged, so there may be fewer than asked for. */
    COALESCE
  }

  private final Way way;
  private final int partitions;
  private final @Nullable MapFunction<?, Integer> chooser;

  public RepartitionNode(
      Site site, Node input, Way way, int partitions, @Nullable MapFunction<?, Integer> chooser) {
    super(site, input);
    this.way = way;
    this.partitions = checkCount(partitions);
    this.chooser = chooser;
    input.checkStorable(site);
    if (chooser != null) {
      Trial.of(chooser, site);
    }
  }

  public static int checkCount(int partitions) {
    Preconditions.checkArgument(
        partitions >= 1 && partitions <= MAX_PARTITIONS,
        "The number of partitions must be from 1 to %s, not %s",
        MAX_PARTITIONS,
        partitions);
    return partitions;
  }

  /** 0 unless it goes by hash. */
  int hashPartitions() {
    return way == Way.HASH ? partitions : 0;
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending input = inputs.get(0);
    Launcher launcher = planner.launcher();
    Pending storing = Launcher.storing(input, isKeyed());
    String why = ", unsorted, for " + site();
    return switch (way) {
      case HASH -> launcher.byHash(storing, partitions, true).read("hash partition" + why);
      case RANGE ->
          new RangeShuffle(planner, site(), partitions)
              .of(storing, true, "range partition, unsorted,");
      case IN_TURN ->
          launcher
              .route(storing, Routing.inTurn(partitions), false, true)
              .read("round-robin" + why);
      case CHOSEN -> {
        Pending chosen =
            input.then(new StoreWhereChosen(Objects.requireNonNull(chooser), partitions), site());
        yield launcher
            .route(chosen, Routing.asChosen(partitions), false, true)
            .read("custom partition" + why);
      }
      case COALESCE -> coalesce(input, planner);
    };
  }

  /** Stores first, so that the work before it keeps all its tasks. */
  private Pending coalesce(Pending input, Planner planner) throws IOException {
    if (input.partCount() <= partitions) {
      return input;
    }
    Stored stored = planner.launcher().keep(input, false, planner.action().storage());
    long[] weights = new long[stored.parts().size()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = stored.parts().get(i).bytes();
    }
    List<Part> merged = new ArrayList<>();
    for (List<Part> run : Sizing.runs(stored.parts(), weights, partitions)) {
      merged.add(Part.merge(merged.size(), run).isolated());
    }
    return stored.read(merged, "gather, to merge neighbouring partitions for " + site());
  }
}
