package io.millrace.dataflow.internal.session;

import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Slice;
import io.millrace.core.graph.TaskInput;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.plan.Chain;
import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Link;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.Stored;
import io.millrace.dataflow.internal.run.StagePlan;
import io.millrace.dataflow.internal.run.StageProgram;
import io.millrace.dataflow.internal.run.TaskPlan;
import io.millrace.dataflow.internal.ship.Shipping;
import io.millrace.dataflow.internal.step.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A draft as the scheduler sees it: opaque payloads, and edges with a slice for each task. */
final class StageEncoding {
  private static final int MAX_HOSTS = 3;

  private final Draft draft;
  private final Shipping.Loader loader;
  private final List<Edge> edges = new ArrayList<>();
  private final int stage;
  private final int firstEdge;

  /** The first edge of the chain's own input, and then of each step's side. */
  private final List<Integer> inputEdges = new ArrayList<>();

  StageEncoding(Draft draft, int stage, int firstEdge, Shipping.Loader loader) throws IOException {
    this.draft = draft;
    this.stage = stage;
    this.firstEdge = firstEdge;
    this.loader = loader;
    addEdges(draft.chain().head().stored(), null);
    for (Link link : draft.chain().links()) {
      addEdges(link.side() == null ? null : link.side().stored(), link.side());
    }
  }

  List<Edge> edges() {
    return edges;
  }

  private void addEdges(@Nullable Stored stored, Link.@Nullable Side side) throws IOException {
    inputEdges.add(firstEdge + edges.size());
    if (stored == null) {
      return;
    }
    List<Part> spans = new ArrayList<>();
    for (List<Part> task : draft.tasks()) {
      List<Part> read = new ArrayList<>();
      for (Part part : task) {
        read.add(side == null ? part : side.partFor(part));
      }
      spans.add(Part.merge(0, read));
    }
    for (int producer = 0; producer < stored.stages().size(); producer++) {
      List<Slice> slices = new ArrayList<>();
      for (Part span : spans) {
        slices.add(span.slices().get(producer));
      }
      edges.add(new Edge(stored.stages().get(producer).output(), stage, slices));
    }
  }

  Program program(int output, List<String> typeNames) throws IOException {
    Chain chain = draft.chain();
    List<Step> steps = new ArrayList<>();
    for (Link link : chain.links()) {
      steps.add(link.step());
    }
    StagePlan plan =
        new StagePlan(
            chain.head().source(), draft.badRows(), steps, draft.routing(), output, typeNames);
    return Program.of(StageProgram.class, Shipping.pack(plan, loader));
  }

  List<TaskInput> tasks() throws IOException {
    List<TaskInput> tasks = new ArrayList<>();
    int index = 0;
    for (List<Part> parts : draft.tasks()) {
      List<TaskPlan.Partition> partitions = new ArrayList<>();
      long bytes = 0;
      for (Part part : parts) {
        bytes += part.bytes();
        partitions.add(partition(index++, part));
      }
      Payload plan =
          Shipping.pack(new TaskPlan(draft.firstTask() + tasks.size(), bytes, partitions), loader);
      tasks.add(new TaskInput(plan, hosts(parts.get(0).splits()), List.of()));
    }
    return tasks;
  }

  private TaskPlan.Partition partition(int index, Part part) throws IOException {
    List<Link> links = draft.chain().links();
    List<List<TaskPlan.Read>> sides = new ArrayList<>();
    for (int i = 0; i < links.size(); i++) {
      Link.Side side = links.get(i).side();
      sides.add(
          side == null
              ? List.of()
              : reads(side.stored(), side.partFor(part), inputEdges.get(i + 1)));
    }
    Stored head = draft.chain().head().stored();
    List<TaskPlan.Read> reads = head == null ? List.of() : reads(head, part, inputEdges.get(0));
    return new TaskPlan.Partition(index, part.splits(), reads, sides);
  }

  private static List<TaskPlan.Read> reads(Stored stored, Part part, int firstEdge) {
    List<TaskPlan.Read> reads = new ArrayList<>();
    for (int i = 0; i < part.slices().size(); i++) {
      Slice slice = part.slices().get(i);
      if (!Part.isEmpty(slice)) {
        reads.add(
            new TaskPlan.Read(
                firstEdge + i, slice.firstPartition(), slice.endPartition(), stored.isKeyed()));
      }
    }
    return reads;
  }

  /** Those that hold most of the splits. */
  private static List<String> hosts(List<Split> splits) {
    Map<String, Long> bytes = new HashMap<>();
    for (Split split : splits) {
      for (String host : split.hosts()) {
        bytes.put(host, bytes.getOrDefault(host, 0L) + split.bytes());
      }
    }
    List<String> hosts = new ArrayList<>();
    while (hosts.size() < MAX_HOSTS && !bytes.isEmpty()) {
      String best = Collections.max(bytes.entrySet(), Map.Entry.comparingByValue()).getKey();
      hosts.add(best);
      bytes.remove(best);
    }
    return hosts;
  }
}
