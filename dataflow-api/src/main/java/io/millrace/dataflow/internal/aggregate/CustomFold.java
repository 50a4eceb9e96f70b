package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.Maker;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A user's own functions on a state object. They may keep or change the element that they get, so
 * they get a copy unless it is immutable.
 */
public final class CustomFold extends Fold {
  private static final int ROWS_A_SAMPLE = 8;
  private static final int UPDATES_A_SAMPLE = 64;

  /** A merge that reads more than this may add far more than an element does. */
  private static final int LARGE_STATE_BYTES = 256;

  private final Workspace workspace;
  private final @Nullable Maker<?> zero;
  private final PairFunction<@Nullable Object, @Nullable Object, @Nullable Object> add;
  private final PairFunction<@Nullable Object, @Nullable Object, @Nullable Object> merge;
  private final ValueForm elementForm;
  private final ValueForm stateForm;
  private final ObjectCell<Object> state;
  private final int updatesAt;
  private final @Nullable Object[] elements = new Object[Rows.CAPACITY];

  private CustomFold(
      Workspace workspace,
      @Nullable Maker<?> zero,
      PairFunction<?, ?, ?> add,
      PairFunction<?, ?, ?> merge) {
    this.workspace = workspace;
    this.zero = zero;
    this.add = Erased.cast(add);
    this.merge = Erased.cast(merge);
    elementForm = new ValueForm(workspace.newCodec());
    stateForm = new ValueForm(workspace.newCodec());
    state = new ObjectCell<>(workspace);
    updatesAt = workspace.claim(Integer.BYTES);
  }

  /** Without a {@code zero}, a group's first element is its first state. */
  public static <T, S> Aggregate<T, S> of(
      @Nullable Maker<S> zero, PairFunction<S, T, S> add, PairFunction<S, S, S> merge) {
    return new Recipe<>(Object.class, workspace -> new CustomFold(workspace, zero, add, merge));
  }

  @Override
  void take(@Nullable Object element, int row) {
    elements[row] = HeapValues.snapshot(element, elementForm);
    if (row % ROWS_A_SAMPLE == 0) {
      workspace.batchBytes += ROWS_A_SAMPLE * HeapValues.sizeOf(element, elementForm);
    }
  }

  @Override
  void add(Rows rows) throws Exception {
    for (int row = 0; row < rows.count; row++) {
      byte[] page = rows.page(row);
      int record = rows.record(row);
      Object element = elements[row];
      elements[row] = null;
      if (state.isSet(page, record)) {
        update(page, record, add.apply(state.get(page, record), element), false);
      } else {
        update(page, record, zero == null ? element : add.apply(zero.make(), element), false);
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    stateForm.write(state.get(page, record), out);
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws Exception {
    boolean large = in.available() > LARGE_STATE_BYTES;
    Object later = Erased.cast(stateForm.read(in));
    Object merged = state.isSet(page, record) ? merge.apply(state.get(page, record), later) : later;
    update(page, record, merged, large);
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) throws Exception {
    if (state.isSet(page, record)) {
      return state.get(page, record);
    }
    return zero == null ? null : zero.make();
  }

  /**
   * Weighs a state after 1, 2, 4 and so on updates, and then at even steps. These are longer for a
   * large state, which may have to be encoded to be weighed.
   */
  private void update(byte[] page, int record, @Nullable Object next, boolean weigh) {
    state.set(page, record, next);
    int updates = (Bytes.getInt(page, record + updatesAt) + 1) & Integer.MAX_VALUE;
    Bytes.putInt(page, record + updatesAt, updates);
    int step = Math.min(updates, UPDATES_A_SAMPLE + (state.size(page, record) >> 12));
    if (weigh || (updates & (Integer.highestOneBit(step) - 1)) == 0) {
      state.setSize(page, record, HeapValues.sizeOf(next, stateForm));
    }
  }
}
