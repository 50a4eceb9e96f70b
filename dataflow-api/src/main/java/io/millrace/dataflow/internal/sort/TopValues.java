package io.millrace.dataflow.internal.sort;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.StepContext;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds a partition's first values. Whenever there are twice as many candidates as are wanted, it
 * keeps the better half, and from then on rejects whatever does not come before the last of those.
 */
final class TopValues extends Receiver {
  /** Fewer new bytes than this are not worth a sort. */
  private static final int MIN_PRUNED_BYTES = 16 << 10;

  private final int wanted;
  private final SortKeys keys;
  private final Pulse pulse;
  private final Receiver next;
  private final ByteSink record = new ByteSink(256);
  private RecordSorter candidates;
  private RecordSorter spare;
  private byte @Nullable [] bound;
  private long candidateCount;
  private long newBytes;

  TopValues(Order<?> order, int wanted, StepContext context, Receiver next) {
    this.wanted = wanted;
    this.next = next;
    keys = new SortKeys(order, context);
    pulse = context.task().pulse();
    candidates = new RecordSorter(context.task(), context.memory() / 2);
    spare = new RecordSorter(context.task(), context.memory() / 2);
  }

  @Override
  public void start() {
    // No key comes before the empty one.
    bound = wanted == 0 ? new byte[0] : null;
    candidateCount = 0;
    newBytes = 0;
  }

  @Override
  public void accept(@Nullable Object key, @Nullable Object value) throws Exception {
    record.truncate(0);
    boolean keyHoldsValue = keys.writeKey(value, record);
    int keyLength = record.length();
    if (bound != null
        && Arrays.compareUnsigned(record.array(), 0, keyLength, bound, 0, bound.length) >= 0) {
      return;
    }
    keys.writeValue(value, keyHoldsValue, record);
    candidates.write(record.array(), 0, keyLength, record.length() - keyLength);
    newBytes += record.length();
    if (++candidateCount >= 2L * wanted && newBytes >= MIN_PRUNED_BYTES) {
      prune();
    }
  }

  @Override
  public void end() throws Exception {
    RecordCursor sorted = candidates.read();
    for (int i = 0; i < wanted && sorted.next(); i++) {
      pulse.beat();
      next.accept(null, keys.read(sorted));
    }
    candidates.clear();
  }

  @Override
  public void close() {
    candidates.clear();
    spare.clear();
  }

  private void prune() throws IOException {
    RecordCursor sorted = candidates.read();
    for (int i = 0; i < wanted && sorted.next(); i++) {
      pulse.beat();
      spare.write(sorted.bytes(), sorted.keyOffset(), sorted.keyLength(), sorted.valueLength());
    }
    bound = Arrays.copyOfRange(sorted.bytes(), sorted.keyOffset(), sorted.valueOffset());
    RecordSorter pruned = candidates;
    candidates = spare;
    spare = pruned;
    spare.clear();
    candidateCount = wanted;
    newBytes = 0;
  }
}
