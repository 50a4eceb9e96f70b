package io.millrace.dataflow.internal.run;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a task tells the driver. It is filled in as the task runs. */
public final class TaskResult implements Serializable {
  private static final long serialVersionUID = 1;

  /** What it stored in each partition that it may write, of which this is the first. */
  public int firstPartition;

  public long[] partitionBytes = new long[0];

  public long storedRecords;

  /** What its last step or its routing made: a count, a parcel, a receipt or a sample. */
  public @Nullable Serializable product;

  public long rejectedRows;
  public @Nullable Serializable rejectReceipt;

  /** What it added to each accumulator, in the codec's form. */
  public Map<String, byte[]> tallies = Map.of();

  public List<String> typeNames = List.of();

  public long bytesIn(int partition) {
    int index = partition - firstPartition;
    return index >= 0 && index < partitionBytes.length ? partitionBytes[index] : 0;
  }
}
