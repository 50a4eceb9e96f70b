package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Counts all elements, or those that pass a test. */
public final class CountFold extends Fold {
  private final @Nullable Condition<Object> test;
  private final LongCell count;
  private final boolean[] failed = new boolean[Rows.CAPACITY];

  private CountFold(Workspace workspace, @Nullable Condition<?> test) {
    this.test = Erased.cast(test);
    count = new LongCell(workspace);
  }

  public static <T> Aggregate<T, Long> of(@Nullable Condition<? super T> test) {
    return new Recipe<>(Long.class, new Opener(test));
  }

  @Override
  void take(@Nullable Object element, int row) throws Exception {
    if (test != null) {
      failed[row] = !test.test(Erased.cast(element));
    }
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      count.add(rows.page(row), rows.record(row), failed[row] ? 0 : 1);
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    count.write(page, record, out);
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    count.merge(page, record, in);
  }

  @Override
  Object result(byte[] page, int record, @Nullable Object key) {
    return count.get(page, record);
  }

  /** A class starts sooner than a serializable lambda, and even the smallest jobs count. */
  private static final class Opener implements Recipe.Opener {
    private static final long serialVersionUID = 1;

    private final @Nullable Condition<?> test;

    Opener(@Nullable Condition<?> test) {
      this.test = test;
    }

    @Override
    public Fold open(Workspace workspace) {
      return new CountFold(workspace, test);
    }
  }
}
