package io.millrace.tasktracker.shuffle;

import io.millrace.core.page.RecordCursor;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reduces a producer's records before they cross the edge. */
public interface Combiner {
  /** Merges one value into another of the same length, in place. */
  interface Fold {
    void fold(byte[] target, int targetOffset, byte[] value, int valueOffset);
  }

  /** Combines the sorted records of one partition, of which there is at least one. */
  void combine(RecordCursor sorted, PageWriter output) throws IOException;

  /** Whether keys are grouped by their bytes alone, so that a hash table may gather them. */
  boolean groupsEqualBytes();

  /** Whether this much must still reach {@link #combine} in one piece, even if it has to spill. */
  boolean needsAtOnce(long records, long bytes);

  /** Does what {@link #combine} would do to two values; null if that is not known. */
  @Nullable Fold fold();

  /** Tells of records that were folded into others, and that {@link #combine} will never see. */
  void countFolded(long records);
}
