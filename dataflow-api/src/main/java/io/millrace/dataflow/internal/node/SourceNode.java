package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.narrow.Report;
import io.millrace.dataflow.internal.plan.Chain;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.Pending;
import io.millrace.dataflow.internal.plan.Planner;
import io.millrace.dataflow.internal.plan.RejectLog;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.plan.Sizing;
import io.millrace.dataflow.internal.run.TaskResult;
import io.millrace.dataflow.internal.source.InMemory;
import io.millrace.dataflow.internal.source.Surveying;
import io.millrace.dataflow.io.Source;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads a source, with small splits packed together. */
public final class SourceNode extends Node {
  /** Opening a split takes about as long as reading this much. */
  private static final long OPENING_BYTES = 16 << 10;

  private final Source<?> source;
  private final @Nullable RejectLog rejects;

  public SourceNode(Site site, Source<?> source, @Nullable RejectLog rejects) {
    super(site, List.of(), null, Declared.unknown(site));
    this.source = source;
    this.rejects = rejects;
  }

  @Override
  protected Pending plan(Planner planner, List<Pending> inputs) throws IOException {
    List<Split> splits = source.split(new Planning(planner));
    return pending(source, rejects, splits, planner.sizing(), site().as(source.describe()));
  }

  private static Pending pending(
      Source<?> source,
      @Nullable RejectLog rejects,
      List<? extends Split> splits,
      Sizing sizing,
      String label) {
    long[] weights = new long[splits.size()];
    long total = 0;
    for (int i = 0; i < weights.length; i++) {
      weights[i] = splits.get(i).bytes() + OPENING_BYTES;
      total += weights[i];
    }
    // What the program has made up itself is small, but often stands for much work.
    int tasks = source instanceof InMemory ? splits.size() : sizing.tasksFor(total);
    List<Part> parts = new ArrayList<>();
    for (List<Split> run : Sizing.runs(List.<Split>copyOf(splits), weights, tasks)) {
      long bytes = 0;
      for (Split split : run) {
        bytes += split.bytes();
      }
      parts.add(new Part(parts.size(), bytes, run, List.of(), false));
    }
    if (parts.isEmpty()) {
      parts.add(new Part(0, 0, List.of(), List.of(), false));
    }
    Chain.Head head = new Chain.Head(source, rejects, null, label);
    return new Pending(List.of(new Chain(head, parts, List.of())), 0);
  }

  private final class Planning implements SourcePlanning {
    private final Planner planner;
    private final Sizing sizing;

    Planning(Planner planner) throws IOException {
      this.planner = planner;
      sizing = planner.sizing();
    }

    @Override
    public Configuration configuration() {
      return planner.action().configuration();
    }

    @Override
    public long splitBytes(long totalBytes) {
      int tasks =
          source instanceof InMemory
              ? Math.max(sizing.slots(), sizing.tasksFor(totalBytes))
              : sizing.tasksFor(totalBytes);
      return Math.max(1, (totalBytes + tasks - 1) / tasks);
    }

    @Override
    public <S extends Split, R extends Serializable> List<R> survey(
        List<S> splits, Survey<S, R> survey) throws IOException {
      String label = site().as("a first look at " + source.describe());
      Pending looks = pending(new Surveying<>(survey), null, splits, sizing, label);
      Launched stage = planner.launcher().finish(looks.then(new Report(), "")).get(0);
      List<R> findings = new ArrayList<>();
      for (TaskResult result : stage.results()) {
        if (result.product != null) {
          findings.addAll(Erased.<List<R>>cast(result.product));
        }
      }
      stage.release();
      return findings;
    }
  }
}
