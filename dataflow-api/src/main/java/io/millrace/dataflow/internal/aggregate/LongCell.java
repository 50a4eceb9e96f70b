package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import java.io.IOException;
import org.apache.hadoop.io.WritableUtils;

/** A long in a state, which is stored in as few bytes as it needs. */
final class LongCell {
  private final int at;

  LongCell(Workspace workspace) {
    at = workspace.claim(Long.BYTES);
  }

  long get(byte[] page, int record) {
    return Bytes.getLong(page, record + at);
  }

  void set(byte[] page, int record, long value) {
    Bytes.putLong(page, record + at, value);
  }

  void add(byte[] page, int record, long more) {
    set(page, record, get(page, record) + more);
  }

  void write(byte[] page, int record, ByteSink out) throws IOException {
    WritableUtils.writeVLong(out, get(page, record));
  }

  void merge(byte[] page, int record, ByteSource in) throws IOException {
    add(page, record, WritableUtils.readVLong(in));
  }
}
