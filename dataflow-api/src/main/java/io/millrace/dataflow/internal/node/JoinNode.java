package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.JoinHint;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.join.JoinKind;
import io.millrace.dataflow.internal.join.Joins;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Link;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Sizing;
import io.millrace.dataflow.internal.plan.SkewSplit;
import io.millrace.dataflow.internal.plan.Stored;
import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the input that looks smaller first. Its real size decides whether the other needs a shuffle
 * at all, and the real sizes of both decide which goes in the table.
 */
public final class JoinNode extends Node {
  private final JoinKind kind;
  private final PairFunction<?, ?, ?> joiner;
  private final @Nullable JoinHint hint;
  private final boolean hintIsLeft;

  /** One input, and what the user has asked for it. */
  public record Input(Node node, @Nullable JoinHint hint) {}

  public JoinNode(
      Site site,
      Input left,
      Input right,
      JoinKind kind,
      PairFunction<?, ?, ?> joiner,
      Declared result) {
    super(site, List.of(left.node(), right.node()), left.node().key(), result);
    this.kind = kind;
    this.joiner = joiner;
    hintIsLeft = right.hint() == null;
    hint = hintIsLeft ? left.hint() : right.hint();
    left.node().checkStorable(site);
    right.node().checkStorable(site);
    if (hint == JoinHint.BROADCAST && !canShare(hintIsLeft)) {
      throw new DataflowException(
          site
              + " cannot broadcast an input whose unmatched elements it has to find. Remove the hint"
              + (canShare(!hintIsLeft) ? ", or give it to the other input if that is small" : ""));
    }
  }

  /** Whether several tasks may each have all of a side: none needs to know what others matched. */
  private boolean canShare(boolean sideIsLeft) {
    return kind == JoinKind.INNER
        || (kind != JoinKind.FULL && sideIsLeft == (kind == JoinKind.RIGHT));
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    Pending left = inputs.get(0);
    Pending right = inputs.get(1);
    boolean sideIsLeft = hint != null ? hintIsLeft : leftRunsFirst(left, right);
    Pending streamed = sideIsLeft ? right : left;
    Sides sides = new Sides(planner, streamed, sideIsLeft ? left : right);
    Stored side = sides.side();
    Sizing sizing = planner.sizing();
    if (hint == JoinHint.BROADCAST) {
      return broadcast(streamed, side, sideIsLeft, "as hinted");
    }
    if (sides.isStreamedPartitioned()) {
      boolean merges = merges(side, sizing);
      String edge = sides.sideEdge(edge(merges, side));
      return streamed.then(link(merges, sideIsLeft, new Link.Side(side, sides.partitions(), edge)));
    }
    if (hint == null
        && canShare(sideIsLeft)
        && sizing.shouldBroadcast(side.bytes(), streamed.estimate())) {
      String why =
          "since its "
              + Sizing.describe(side.bytes())
              + " cost less than a shuffle of up to "
              + Sizing.describe(streamed.estimate());
      return broadcast(streamed, side, sideIsLeft, why);
    }
    Stored other = sides.shuffleStreamed();
    boolean swaps =
        hint == null
            && side.hashPartitions() == other.hashPartitions()
            && other.largestPart() < side.largestPart();
    return swaps
        ? shuffled(side, other, !sideIsLeft, sides, sizing)
        : shuffled(other, side, sideIsLeft, sides, sizing);
  }

  private boolean leftRunsFirst(Pending left, Pending right) throws IOException {
    // A side that could be broadcast is worth finding out about, unless it looks far larger.
    long leftWeight = left.estimate() * (canShare(true) ? 1 : 4);
    return leftWeight < right.estimate() * (canShare(false) ? 1 : 4);
  }

  private Pending broadcast(Pending streamed, Stored side, boolean sideIsLeft, String why) {
    Step step = Joins.hash(kind, sideIsLeft, true, joiner);
    Link.Side edge = new Link.Side(side, 0, "broadcast, " + why);
    return streamed.then(new Link(step, site().as("broadcast hash join"), edge));
  }

  private Pending shuffled(
      Stored streamed, Stored side, boolean sideIsLeft, Sides sides, Sizing sizing)
      throws IOException {
    boolean merges = merges(side, sizing);
    String edge = edge(merges, side);
    String sideEdge = side == sides.side() ? sides.sideEdge(edge) : edge;
    String streamedEdge = side == sides.side() ? edge : sides.sideEdge(edge);
    List<Part> parts =
        canShare(sideIsLeft) && hint != JoinHint.HASH_WITHOUT_SPLITTING
            ? SkewSplit.of(streamed, sizing)
            : streamed.parts();
    Pending input =
        parts.size() == streamed.parts().size()
            ? streamed.read(streamedEdge)
            : streamed.read(parts, streamedEdge + ", with skewed partitions split among tasks");
    return input.then(link(merges, sideIsLeft, new Link.Side(side, sides.partitions(), sideEdge)));
  }

  private boolean merges(Stored side, Sizing sizing) throws IOException {
    return hint == null
        ? !sizing.fitsTable(side.bytes() / side.parts().size())
        : hint == JoinHint.MERGE;
  }

  private String edge(boolean merges, Stored side) throws IOException {
    String size = "the smaller input's " + Sizing.describe(side.bytes());
    if (merges) {
      return "hash partition and sort, "
          + (hint != null ? "as hinted" : "since a partition of " + size + " exceeds memory");
    }
    return "hash partition, unsorted, "
        + (hint != null ? "as hinted" : "since a partition of " + size + " fits in memory");
  }

  private Link link(boolean merges, boolean sideIsLeft, Link.Side side) {
    return merges
        ? new Link(Joins.merge(kind, sideIsLeft, joiner), site().as("merge join"), side)
        : new Link(Joins.hash(kind, sideIsLeft, false, joiner), site().as("hash join"), side);
  }
}
