package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.internal.codec.Codec;
import org.jspecify.annotations.Nullable;

/** Gathers the keys and inputs of a few elements, so that the table's cache misses overlap. */
final class ElementBatch {
  private static final int FULL_BYTES = 64 << 10;

  private final GroupTable groups;
  private final Workspace workspace;
  private final Fold fold;
  private final Rows rows;
  private final Codec codec;
  private final ByteSink keys = new ByteSink(1024);

  ElementBatch(GroupTable groups) {
    this.groups = groups;
    workspace = groups.workspace();
    fold = groups.fold();
    rows = groups.rows();
    codec = workspace.newCodec();
  }

  /** Takes an element, and tells whether the batch is now full. */
  boolean take(@Nullable Object key, @Nullable Object element) throws Exception {
    int start = keys.length();
    workspace.keyIsExact = codec.writeKey(key, keys);
    int end = keys.length();
    int row = rows.add(start, end - start);
    fold.take(element, row);
    return row == Rows.CAPACITY - 1 || end + workspace.batchBytes >= FULL_BYTES;
  }

  /**
   * Adds the elements to their groups, and returns how many there were.
   *
   * @param hashing false if each is to start a group of its own
   */
  int drain(boolean hashing) throws Exception {
    int count = rows.count;
    if (hashing) {
      groups.locate(keys.array());
    } else {
      groups.isolate(keys.array());
    }
    fold.add(rows);
    clear();
    return count;
  }

  void clear() {
    rows.count = 0;
    keys.truncate(0);
    workspace.batchBytes = 0;
  }
}
