package io.millrace.dataflow.internal.session;

import io.millrace.core.graph.Payload;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.Part;
import io.millrace.dataflow.internal.plan.StageNote;
import io.millrace.dataflow.internal.run.Tally;
import io.millrace.dataflow.internal.run.TaskResult;
import io.millrace.dataflow.internal.ship.Shipping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stage of a growing job, and what its tasks have reported. */
final class StartedStage implements Launched {
  private final GrowingJob job;
  private final StageNote note;
  private final List<List<Part>> tasks;
  private final boolean counts;
  private final int partitions;
  private final int index;
  private final int output;
  private @Nullable List<TaskResult> results;
  private boolean released;

  StartedStage(GrowingJob job, Draft draft, int index, int output) {
    this.job = job;
    note = draft.note();
    tasks = draft.tasks();
    counts = draft.counts();
    partitions = draft.partitions();
    this.index = index;
    this.output = output;
  }

  @Override
  public StageNote note() {
    return note;
  }

  @Override
  public List<List<Part>> tasks() {
    return tasks;
  }

  @Override
  public int output() {
    return output;
  }

  @Override
  public List<TaskResult> results() throws IOException {
    if (results == null) {
      job.awaitTogether(List.of(this));
    }
    return Objects.requireNonNull(results);
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public long bytes(int firstTask, int endTask, int partition) throws IOException {
    long bytes = 0;
    for (TaskResult task : results().subList(firstTask, endTask)) {
      bytes += task.bytesIn(partition);
    }
    return bytes;
  }

  int index() {
    return index;
  }

  void finish(
      List<Payload> payloads, TypeTable types, Map<String, Tally> tallies, ClassLoader classes)
      throws IOException {
    List<TaskResult> all = new ArrayList<>();
    long records = 0;
    long bytes = 0;
    for (Payload payload : payloads) {
      TaskResult result = unpack(payload, classes);
      all.add(result);
      types.addNames(result.typeNames);
      records += result.storedRecords;
      for (long partition : result.partitionBytes) {
        bytes += partition;
      }
    }
    results = all;
    job.finished(this);
    if (partitions > 0) {
      note.setOutcome(records, bytes);
    }
    // Last, since an accumulator may throw, and a cache of this stage outlives that.
    if (counts) {
      for (TaskResult result : all) {
        absorb(result.tallies, types, tallies);
      }
    }
  }

  private static TaskResult unpack(Payload payload, ClassLoader classes) throws IOException {
    try {
      return Shipping.unpack(payload, TaskResult.class, classes);
    } catch (ClassNotFoundException e) {
      throw new IOException("The driver lacks the class " + e.getMessage(), e);
    }
  }

  private static void absorb(
      Map<String, byte[]> added, TypeTable types, Map<String, Tally> tallies) {
    for (Map.Entry<String, byte[]> entry : added.entrySet()) {
      Tally tally = tallies.get(entry.getKey());
      if (tally == null) {
        throw new DataflowException("A function uses an accumulator of another Dataflow");
      }
      tally.absorb(types.newCodec().readValue(entry.getValue(), 0, entry.getValue().length));
    }
  }

  @Override
  public void release() throws IOException {
    if (!released && !job.isKnownToHaveEnded()) {
      // What a stage has added to accumulators counts, even if nothing reads its output.
      var unused = results();
      released = true;
      job.release(List.of(index));
    }
  }

  @Override
  public boolean isReleased() {
    return released;
  }
}
