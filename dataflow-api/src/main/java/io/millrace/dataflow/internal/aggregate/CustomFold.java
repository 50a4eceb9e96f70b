package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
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

  /** A merge that reads more than this may add far more than an element does. */
  private static final int LARGE_STATE_BYTES = 256;

  private final Workspace workspace;
  private final @Nullable Maker<?> zero;
  private final PairFunction<@Nullable Object, @Nullable Object, @Nullable Object> add;
  private final PairFunction<@Nullable Object, @Nullable Object, @Nullable Object> merge;
  private final ValueForm elementForm;
  private final ValueForm stateForm;
  private final StateCell state;
  private final @Nullable Object[] elements = new Object[Rows.CAPACITY];
  private @Nullable Class<?> immutableClass;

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
    state = new StateCell(workspace, stateForm);
  }

  /** Without a {@code zero}, a group's first element is its first state. */
  public static <T, S> Aggregate<T, S> of(
      @Nullable Maker<S> zero, PairFunction<S, T, S> add, PairFunction<S, S, S> merge) {
    return new Recipe<>(Object.class, workspace -> new CustomFold(workspace, zero, add, merge));
  }

  @Override
  void take(@Nullable Object element, int row) {
    boolean immutable = element != null && element.getClass() == immutableClass;
    elements[row] = immutable ? element : HeapValues.snapshot(element, elementForm);
    if (row % ROWS_A_SAMPLE == 0 && element != null) {
      workspace.batchBytes += ROWS_A_SAMPLE * HeapValues.sizeOf(element, elementForm);
      if (!immutable && HeapValues.isAlwaysImmutable(element.getClass())) {
        immutableClass = element.getClass();
      }
    }
  }

  @Override
  void add(Rows rows) throws Exception {
    state.prefetch(rows);
    for (int row = 0; row < rows.count; row++) {
      byte[] page = rows.page(row);
      int record = rows.record(row);
      Object element = elements[row];
      elements[row] = null;
      if (zero == null && !state.isSet(page, record)) {
        state.set(page, record, element);
      } else {
        state.set(page, record, add.apply(Erased.cast(result(page, record, null)), element));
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
    if (state.isSet(page, record)) {
      state.set(page, record, merge.apply(Erased.cast(state.get(page, record)), later));
    } else {
      state.set(page, record, later);
    }
    if (large) {
      state.weigh(page, record);
    }
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) throws Exception {
    if (state.isSet(page, record)) {
      return state.get(page, record);
    }
    return zero == null ? null : zero.make();
  }
}
