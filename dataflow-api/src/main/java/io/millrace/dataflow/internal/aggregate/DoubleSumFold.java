package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.ToDouble;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Sums doubles, and for a mean also counts them. */
public final class DoubleSumFold extends NumberFold {
  private final ToDouble<Object> number;
  private final int sumAt;
  private final @Nullable LongCell count;
  private final double[] terms = new double[Rows.CAPACITY];

  private DoubleSumFold(Workspace workspace, ToDouble<?> number, boolean mean) {
    super(number);
    this.number = Erased.cast(number);
    sumAt = workspace.claim(Double.BYTES);
    count = mean ? new LongCell(workspace) : null;
  }

  public static <T> Aggregate<T, Double> sum(ToDouble<? super T> number) {
    return new Recipe<>(Double.class, workspace -> new DoubleSumFold(workspace, number, false));
  }

  public static <T> Aggregate<T, Double> mean(ToDouble<? super T> number) {
    return new Recipe<>(Double.class, workspace -> new DoubleSumFold(workspace, number, true));
  }

  @Override
  void takeNumber(Object element, int row) throws Exception {
    terms[row] = number.apply(element);
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      if (present[row]) {
        byte[] page = rows.page(row);
        addTerm(page, rows.record(row), terms[row]);
        if (count != null) {
          count.add(page, rows.record(row), 1);
        }
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    out.writeDouble(total(page, record));
    if (count != null) {
      count.write(page, record, out);
    }
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    addTerm(page, record, in.readDouble());
    if (count != null) {
      count.merge(page, record, in);
    }
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) {
    if (count == null) {
      return total(page, record);
    }
    return count.get(page, record) == 0 ? null : total(page, record) / count.get(page, record);
  }

  private double total(byte[] page, int record) {
    return Double.longBitsToDouble(Bytes.getLong(page, record + sumAt));
  }

  private void addTerm(byte[] page, int record, double term) {
    Bytes.putLong(page, record + sumAt, Double.doubleToRawLongBits(total(page, record) + term));
  }
}
