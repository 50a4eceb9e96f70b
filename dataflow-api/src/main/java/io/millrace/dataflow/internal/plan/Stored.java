package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Storage;
import io.millrace.dataflow.internal.run.TaskResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset in the outputs of launched stages. Asking for its parts or sizes waits for those. They
 * are released with its last reference.
 */
public final class Stored {
  /**
   * How the records lie.
   *
   * @param forwarded whether each part of the stages' input became one of the output
   * @param hashPartitions 0 unless the parts are divided by the key's hash
   * @param exact whether the user chose the number of parts, so that each gets a task
   */
  record Layout(
      boolean keyed, boolean forwarded, int hashPartitions, boolean exact, Storage storage) {}

  private final List<Launched> stages;
  private final Layout layout;
  private @Nullable List<Part> parts;
  private int references = 1;

  Stored(List<Launched> stages, Layout layout) {
    this.stages = stages;
    this.layout = layout;
  }

  public List<Launched> stages() {
    return stages;
  }

  public boolean isKeyed() {
    return layout.keyed();
  }

  Storage storage() {
    return layout.storage();
  }

  public int hashPartitions() {
    return layout.hashPartitions();
  }

  public Stored retain() {
    references++;
    return this;
  }

  public void release() throws IOException {
    if (--references == 0) {
      for (Launched stage : stages) {
        stage.release();
      }
    }
  }

  /** Starts a chain, which takes over the caller's reference. */
  public Pending read(String edge) throws IOException {
    return new Pending(List.of(chain(parts(), edge)), hashPartitions());
  }

  /** The same with other parts, made from its own. */
  public Pending read(List<Part> rearranged, String edge) {
    return new Pending(List.of(chain(rearranged, edge)), 0);
  }

  private Chain chain(List<Part> read, String edge) {
    return new Chain(new Chain.Head(null, null, this, edge), read, List.of());
  }

  public long bytes() throws IOException {
    return whole().bytes();
  }

  public Part whole() throws IOException {
    return Part.merge(0, parts());
  }

  public long largestPart() throws IOException {
    long largest = 0;
    for (Part part : parts()) {
      largest = Math.max(largest, part.bytes());
    }
    return largest;
  }

  public List<Part> parts() throws IOException {
    if (parts == null) {
      parts = layout.forwarded() ? forwardedParts() : shuffledParts();
    }
    return parts;
  }

  /** What some tasks of one stage wrote to a partition. */
  public Part partOf(int stage, int firstTask, int endTask, int partition) throws IOException {
    long bytes = 0;
    for (TaskResult task : stages.get(stage).results().subList(firstTask, endTask)) {
      bytes += task.partitionBytes[partition];
    }
    List<Slice> slices = new ArrayList<>();
    for (int i = 0; i < stages.size(); i++) {
      slices.add(
          i == stage ? new Slice(firstTask, endTask, partition, partition + 1) : Part.NOTHING);
    }
    return new Part(partition, bytes, List.of(), slices, false);
  }

  private List<Part> shuffledParts() throws IOException {
    List<Part> found = new ArrayList<>();
    int partitions = stages.get(0).results().get(0).partitionBytes.length;
    for (int partition = 0; partition < partitions; partition++) {
      List<Part> shares = new ArrayList<>();
      for (int stage = 0; stage < stages.size(); stage++) {
        shares.add(partOf(stage, 0, stages.get(stage).tasks().size(), partition));
      }
      Part part = Part.merge(partition, shares);
      found.add(layout.exact() ? part.isolated() : part);
    }
    return found;
  }

  private List<Part> forwardedParts() throws IOException {
    List<Part> found = new ArrayList<>();
    for (int stage = 0; stage < stages.size(); stage++) {
      List<List<Part>> tasks = stages.get(stage).tasks();
      int partition = 0;
      for (int task = 0; task < tasks.size(); task++) {
        for (Part input : tasks.get(task)) {
          Part part = partOf(stage, task, task + 1, partition++);
          found.add(input.alone() ? part.isolated() : part);
        }
      }
    }
    return found;
  }
}
