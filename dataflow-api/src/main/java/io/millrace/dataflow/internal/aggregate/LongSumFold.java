package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.ToLong;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import java.math.BigInteger;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** Sums longs, and counts how often the sum wraps either way, so that only the total must fit. */
public final class LongSumFold extends NumberFold {
  private final ToLong<Object> number;
  private final LongCell sum;
  private final LongCell wraps;
  private final long[] terms = new long[Rows.CAPACITY];

  private LongSumFold(Workspace workspace, ToLong<?> number) {
    super(number);
    this.number = Erased.cast(number);
    sum = new LongCell(workspace);
    wraps = new LongCell(workspace);
  }

  public static <T> Aggregate<T, Long> sum(ToLong<? super T> number) {
    return new Recipe<>(Long.class, workspace -> new LongSumFold(workspace, number));
  }

  @Override
  void takeNumber(Object element, int row) throws Exception {
    terms[row] = number.apply(element);
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      if (present[row]) {
        addTerm(rows.page(row), rows.record(row), terms[row]);
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    sum.write(page, record, out);
    wraps.write(page, record, out);
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    addTerm(page, record, WritableUtils.readVLong(in));
    wraps.merge(page, record, in);
  }

  @Override
  Object result(byte[] page, int record, @Nullable Object key) {
    if (wraps.get(page, record) != 0) {
      BigInteger total =
          BigInteger.valueOf(wraps.get(page, record))
              .shiftLeft(Long.SIZE)
              .add(BigInteger.valueOf(sum.get(page, record)));
      throw new DataflowException(
          "The sum " + total + forKey(key) + " overflows a long; sumDecimal has no such limit");
    }
    return sum.get(page, record);
  }

  private void addTerm(byte[] page, int record, long term) {
    if (overflows(sum.get(page, record), term)) {
      wraps.add(page, record, Long.signum(term));
    }
    sum.add(page, record, term);
  }

  static boolean overflows(long first, long second) {
    long total = first + second;
    return ((first ^ total) & (second ^ total)) < 0;
  }
}
