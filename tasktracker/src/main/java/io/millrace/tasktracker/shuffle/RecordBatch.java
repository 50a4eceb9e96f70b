package io.millrace.tasktracker.shuffle;

import io.millrace.core.bytes.ByteSink;

/** A few serialized records on their way to an edge, small enough to stay in the cache. */
public final class RecordBatch {
  public static final int CAPACITY = 256;

  private static final int FULL_BYTES = 16 << 10;

  private final int[] starts = new int[CAPACITY + 1];
  private final int[] keyLengths = new int[CAPACITY];
  private final int[] partitions = new int[CAPACITY];
  private final ByteSink sink = new ByteSink(1024);
  private int size;

  /** Where to write the next key and then its value. Forgets any record that was not ended. */
  public ByteSink startRecord() {
    sink.truncate(starts[size]);
    return sink;
  }

  /** Ends the record just written, whose key ended at {@code keyEnd} of the sink. */
  public void endRecord(int keyEnd, int partition) {
    keyLengths[size] = keyEnd - starts[size];
    partitions[size] = partition;
    starts[++size] = sink.length();
  }

  public boolean isFull() {
    return size == CAPACITY || starts[size] >= FULL_BYTES;
  }

  public int size() {
    return size;
  }

  /** The length of all keys and values. */
  public int byteCount() {
    return starts[size];
  }

  public void clear() {
    size = 0;
  }

  public byte[] bytes() {
    return sink.array();
  }

  public int start(int record) {
    return starts[record];
  }

  public int keyLength(int record) {
    return keyLengths[record];
  }

  public int valueLength(int record) {
    return starts[record + 1] - starts[record] - keyLengths[record];
  }

  public int partition(int record) {
    return partitions[record];
  }
}
