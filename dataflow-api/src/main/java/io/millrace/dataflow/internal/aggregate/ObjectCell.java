package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.internal.Erased;
import org.jspecify.annotations.Nullable;

/** The part of a state that refers to an object, and knows what that was last seen to weigh. */
final class ObjectCell<S> {
  private final Workspace workspace;
  private final int handleAt;
  private final int sizeAt;

  ObjectCell(Workspace workspace) {
    this.workspace = workspace;
    handleAt = workspace.claim(Integer.BYTES);
    sizeAt = workspace.claim(Integer.BYTES);
  }

  boolean isSet(byte[] page, int record) {
    return Bytes.getInt(page, record + handleAt) != 0;
  }

  /** The object of a cell that is set. */
  S get(byte[] page, int record) {
    return Erased.cast(workspace.get(Bytes.getInt(page, record + handleAt)));
  }

  void set(byte[] page, int record, @Nullable S object) {
    int handle = Bytes.getInt(page, record + handleAt);
    if (handle == 0) {
      handle = workspace.newHandle();
      Bytes.putInt(page, record + handleAt, handle);
    }
    workspace.set(handle, object);
  }

  int size(byte[] page, int record) {
    return Bytes.getInt(page, record + sizeAt);
  }

  void setSize(byte[] page, int record, long bytes) {
    int size = (int) Math.min(bytes, Integer.MAX_VALUE);
    workspace.charge(size - size(page, record));
    Bytes.putInt(page, record + sizeAt, size);
  }
}
