package io.millrace.dataflow.internal.join;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.group.Copies;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.tasktracker.hash.KeyHash;
import io.millrace.tasktracker.hash.KeyTable;
import io.millrace.tasktracker.shuffle.RecordBatch;
import io.millrace.tasktracker.sort.PageCursor;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/**
 * Streams a partition of the input past a loaded table. Results come in the input's order, and then
 * those of the side's own rows.
 *
 * <p>Rows wait in a batch, as bytes, so that their cache misses overlap and the joiner gets copies.
 * An immutable row skips the batch where encoding it would cost more than its misses. Once most
 * rows have matched nothing, and if such rows give no result, a filter drops them first.
 */
final class TableProbe extends Receiver {
  private static final int MAX_CHEAP_VALUE = 32;
  private static final int FETCHED_PARTNERS = 12;

  private final JoinRule rule;
  private final SideTable table;
  private final Receiver next;
  private final Pulse pulse;
  private final Codec keys;
  private final Codec values;
  private final Copies inputKey;
  private final Copies inputValue;
  private final RecordBatch batch = new RecordBatch();
  private final int[] hashes = new int[RecordBatch.CAPACITY];
  private boolean batchingPays;
  private long missesUntilFilter;

  TableProbe(JoinRule rule, SideTable table, StepContext context, Receiver next) {
    this.rule = rule;
    this.table = table;
    this.next = next;
    pulse = context.task().pulse();
    keys = context.newCodec();
    values = context.newCodec();
    inputKey = Copies.ofKeys(keys);
    inputValue = Copies.ofValues(values);
  }

  @Override
  public void start() {
    batchingPays = table.outgrowsCache();
    missesUntilFilter = table.rowCount() / 4 + 1L;
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    ByteSink row = batch.startRecord();
    int start = row.length();
    boolean exact = keys.writeKey(key, row);
    int keyEnd = row.length();
    long hash = KeyHash.of(row.array(), start, keyEnd - start);
    if (!table.mayContain(hash)) {
      return;
    }
    if (!batchingPays && start == 0 && exact && inputKey.share(key) && inputValue.share(value)) {
      join(table.lastRow((int) hash, row.array(), 0, keyEnd));
      return;
    }
    if (rule.needsInputValues()) {
      values.writeValue(value, row);
      batchingPays &= row.length() - keyEnd <= MAX_CHEAP_VALUE;
    }
    endRow(keyEnd, hash);
  }

  @Override
  public void acceptStored(StoredElements elements) throws Exception {
    try (PageCursor stored = new PageCursor(elements.pages(), pulse)) {
      while (stored.next()) {
        int keyLength = stored.keyLength();
        long hash = KeyHash.of(stored.bytes(), stored.keyOffset(), keyLength);
        if (table.mayContain(hash)) {
          ByteSink row = batch.startRecord();
          int keyEnd = row.length() + keyLength;
          int valueLength = rule.needsInputValues() ? stored.valueLength() : 0;
          row.write(stored.bytes(), stored.keyOffset(), keyLength + valueLength);
          endRow(keyEnd, hash);
        }
      }
    }
  }

  @Override
  public void end() throws Exception {
    joinBatch();
    if (!rule.keepsSideAlone()) {
      return;
    }
    for (PrimitiveIterator.OfInt rows = table.rows(); rows.hasNext(); ) {
      pulse.beat();
      int row = rows.nextInt();
      if (table.isMarked(row) ? rule.keepsMatchedSide : rule.keepsUnmatchedSide) {
        next.accept(table.key(row), rule.resultOfSide(table.value(row)));
      }
    }
  }

  private void endRow(int keyEnd, long hash) throws Exception {
    hashes[batch.size()] = (int) hash;
    batch.endRecord(keyEnd, 0);
    if (batch.isFull()) {
      joinBatch();
    }
  }

  private void joinBatch() throws Exception {
    table.prefetch(hashes, batch.size(), rule.pairs ? FETCHED_PARTNERS : 1);
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.size(); i++) {
      int start = batch.start(i);
      int keyLength = batch.keyLength(i);
      inputKey.point(bytes, start, keyLength);
      inputValue.point(bytes, start + keyLength, batch.valueLength(i));
      join(table.lastRow(hashes[i], bytes, start, keyLength));
    }
    batch.clear();
  }

  /** Emits what the input's row in hand gives, which matches the side's rows up to this one. */
  private void join(int lastRow) throws Exception {
    boolean matches = lastRow != KeyTable.ABSENT;
    missesUntilFilter += matches ? 1 : -1;
    if (missesUntilFilter == 0 && !rule.keepsUnmatchedInput) {
      table.addFilter();
    }
    if (matches ? rule.keepsMatchedInput : rule.keepsUnmatchedInput) {
      next.accept(inputKey.get(), rule.resultOfInput(inputValue.get()));
    }
    if (matches && rule.keepsSideAlone()) {
      table.markAll(lastRow);
    }
    if (matches && rule.pairs) {
      int row = lastRow;
      do {
        pulse.beat();
        row = table.rowAfter(row);
        next.accept(inputKey.get(), rule.resultOfPair(inputValue.get(), table.value(row)));
      } while (row != lastRow);
    }
  }
}
