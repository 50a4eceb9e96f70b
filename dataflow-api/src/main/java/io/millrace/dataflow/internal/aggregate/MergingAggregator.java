package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSource;
import io.millrace.core.page.Records;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSource;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import org.jspecify.annotations.Nullable;

/** Merges the states that partial aggregation has stored, straight from their pages. */
final class MergingAggregator extends Receiver {
  private final GroupTable groups;
  private final FinalGroups results;
  private final int[] stateLengths = new int[Rows.CAPACITY];
  private final ByteSource state = new ByteSource();

  MergingAggregator(Recipe<?, ?> recipe, StepContext context, Receiver next) {
    groups = new GroupTable(recipe, context);
    results = new FinalGroups(groups, context, next);
  }

  @Override
  public void start() throws Exception {
    results.start();
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) {
    throw new IllegalStateException("Partial states can be merged only in their stored form");
  }

  @Override
  public void acceptStored(StoredElements elements) throws Exception {
    PageSource pages = elements.pages();
    for (PageLease lease = pages.next(); lease != null; lease = pages.next()) {
      byte[] page = lease.pin();
      for (int offset = 0, end = lease.length(); offset < end; ) {
        offset = readBatch(page, offset, end);
        mergeBatch(page);
        results.spillIfFull();
      }
      lease.release();
    }
  }

  @Override
  public void end() throws Exception {
    results.emitAll();
  }

  private int readBatch(byte[] page, int offset, int end) {
    Rows rows = groups.rows();
    rows.count = 0;
    while (offset < end && rows.count < Rows.CAPACITY) {
      int key = Records.keyOffset(page, offset);
      int keyLength = Records.keyLength(page, offset);
      int stateLength = Records.valueLength(page, offset);
      stateLengths[rows.add(key, keyLength)] = stateLength;
      offset = key + keyLength + stateLength;
    }
    return offset;
  }

  private void mergeBatch(byte[] page) throws Exception {
    groups.locate(page);
    Rows rows = groups.rows();
    Fold fold = groups.fold();
    for (int row = 0; row < rows.count; row++) {
      state.point(page, rows.keyOffsets[row] + rows.keyLengths[row], stateLengths[row]);
      fold.merge(rows.page(row), rows.record(row), state);
    }
  }
}
