package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.ToDouble;
import io.millrace.dataflow.function.ToLong;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** The least or greatest long or double, kept as a long that is greater the better it is. */
public final class NumberExtremeFold extends NumberFold {
  private final @Nullable ToLong<Object> longs;
  private final ToDouble<Object> doubles;

  /** Turns the order around for a minimum. */
  private final long flip;

  private final int bestAt;
  private final int seenAt;
  private final long[] ranks = new long[Rows.CAPACITY];

  private NumberExtremeFold(
      Workspace workspace, Serializable number, boolean ofLongs, boolean greatest) {
    super(number);
    longs = Erased.cast(ofLongs ? number : null);
    doubles = Erased.cast(ofLongs ? null : number);
    flip = greatest ? 0 : -1;
    bestAt = workspace.claim(Long.BYTES);
    seenAt = workspace.claim(1);
  }

  public static <T> Aggregate<T, Long> ofLongs(ToLong<? super T> number, boolean greatest) {
    return new Recipe<>(
        Long.class, workspace -> new NumberExtremeFold(workspace, number, true, greatest));
  }

  public static <T> Aggregate<T, Double> ofDoubles(ToDouble<? super T> number, boolean greatest) {
    return new Recipe<>(
        Double.class, workspace -> new NumberExtremeFold(workspace, number, false, greatest));
  }

  @Override
  void takeNumber(Object element, int row) throws Exception {
    long ordered =
        longs != null
            ? longs.apply(element)
            : mirrorNegatives(Double.doubleToLongBits(doubles.apply(element)));
    ranks[row] = ordered ^ flip;
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      if (present[row]) {
        offer(rows.page(row), rows.record(row), ranks[row]);
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) {
    out.write(page[record + seenAt]);
    out.writeLong(Bytes.getLong(page, record + bestAt));
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    boolean seen = in.readBoolean();
    long rank = in.readLong();
    if (seen) {
      offer(page, record, rank);
    }
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) {
    if (page[record + seenAt] == 0) {
      return null;
    }
    long ordered = Bytes.getLong(page, record + bestAt) ^ flip;
    if (longs != null) {
      return ordered;
    }
    return Double.longBitsToDouble(mirrorNegatives(ordered));
  }

  private void offer(byte[] page, int record, long rank) {
    long best = page[record + seenAt] == 0 ? rank : Bytes.getLong(page, record + bestAt);
    Bytes.putLong(page, record + bestAt, Math.max(best, rank));
    page[record + seenAt] = 1;
  }

  /** Makes a double's bits compare as the double does, and turns them back. */
  private static long mirrorNegatives(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }
}
