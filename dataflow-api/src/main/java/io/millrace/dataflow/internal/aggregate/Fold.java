package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate at work in one task. A group's state lies in the bytes that the fold has claimed in
 * front of the group's {@code record}, and is all zeros while the group is empty.
 */
abstract class Fold {
  /** Keeps what it needs of a batch's next element, which the caller may change afterwards. */
  abstract void take(@Nullable Object element, int row) throws Exception;

  /** Adds what it took of each row, in order, to the state of that row's group. */
  abstract void add(Rows rows) throws Exception;

  /** Appends the stored form of a state. */
  abstract void write(byte[] page, int record, ByteSink out) throws Exception;

  /** Reads the stored state of some later elements into a state. */
  abstract void merge(byte[] page, int record, ByteSource in) throws Exception;

  /** The result, after which the state is not used again. */
  abstract @Nullable Object result(byte[] page, int record, @Nullable Object key) throws Exception;

  /** Names a group in a message. */
  static String forKey(@Nullable Object key) {
    return key == null ? "" : " for the key " + key;
  }
}
