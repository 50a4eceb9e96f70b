package io.millrace.dataflow.internal.plan;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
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
  private @Nullable Part whole;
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

  /** Forgets all references, for whoever holds the only ones that still count. */
  void resetReferences() {
    references = 0;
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
    if (whole == null) {
      whole = Part.merge(0, parts());
    }
    return whole;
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
    List<Slice> slices = new ArrayList<>(Collections.nCopies(stages.size(), Part.NOTHING));
    slices.set(stage, new Slice(firstTask, endTask, partition, partition + 1));
    long bytes = stages.get(stage).bytes(firstTask, endTask, partition);
    return new Part(partition, bytes, List.of(), slices, false);
  }

  private List<Part> shuffledParts() throws IOException {
    List<Part> found = new ArrayList<>();
    for (int partition = 0; partition < stages.get(0).partitions(); partition++) {
      List<Slice> slices = new ArrayList<>();
      long bytes = 0;
      for (Launched stage : stages) {
        int tasks = stage.tasks().size();
        slices.add(new Slice(0, tasks, partition, partition + 1));
        bytes += stage.bytes(0, tasks, partition);
      }
      Part part = new Part(partition, bytes, List.of(), slices, false);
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
