package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The first of elements that are their own key. It is kept only if the key is not exactly it. */
final class FirstElementFold extends Fold {
  /** Stands in a state for the handle of a kept element. */
  private static final int IS_THE_KEY = -1;

  private final Workspace workspace;
  private final ValueForm form;
  private final int handleAt;
  private final @Nullable Object[] inexact = new Object[Rows.CAPACITY];

  FirstElementFold(Workspace workspace) {
    this.workspace = workspace;
    form = new ValueForm(workspace.newCodec());
    handleAt = workspace.claim(Integer.BYTES);
  }

  @Override
  void take(@Nullable Object element, int row) {
    inexact[row] = workspace.keyIsExact ? null : HeapValues.snapshot(element, form);
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      offer(rows.page(row), rows.record(row), inexact[row]);
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    int handle = Bytes.getInt(page, record + handleAt);
    out.writeBoolean(handle > 0);
    if (handle > 0) {
      form.write(workspace.get(handle), out);
    }
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    offer(page, record, in.readBoolean() ? form.read(in) : null);
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) {
    int handle = Bytes.getInt(page, record + handleAt);
    return handle > 0 ? workspace.get(handle) : key;
  }

  private void offer(byte[] page, int record, @Nullable Object element) {
    if (Bytes.getInt(page, record + handleAt) != 0) {
      return;
    }
    int handle = IS_THE_KEY;
    if (element != null) {
      handle = workspace.newHandle();
      workspace.set(handle, element);
      workspace.charge(HeapValues.sizeOf(element, form));
    }
    Bytes.putInt(page, record + handleAt, handle);
  }
}
