package io.millrace.tasktracker.shuffle;

import io.millrace.core.bytes.Bytes;
import io.millrace.tasktracker.sort.RecordArena;
import java.io.IOException;

/** What a producer notes in front of each buffered record: its partition and its copies. */
final class Notes {
  static final int SIZE = 2 * Integer.BYTES;

  private static final int PARTITION = -8;
  private static final int COPIES = -4;

  private Notes() {}

  /** Copies a record of a batch into the arena, and returns its address. */
  static int append(RecordArena arena, RecordBatch batch, int record) throws IOException {
    int address =
        arena.append(
            batch.bytes(), batch.start(record), batch.keyLength(record), batch.valueLength(record));
    byte[] page = arena.page(address);
    int offset = RecordArena.offset(address);
    Bytes.putInt(page, offset + PARTITION, batch.partition(record));
    Bytes.putInt(page, offset + COPIES, 1);
    return address;
  }

  static int partition(byte[] page, int record) {
    return Bytes.getInt(page, record + PARTITION);
  }

  static int copies(byte[] page, int record) {
    return Bytes.getInt(page, record + COPIES);
  }

  /** False if the count is full. */
  static boolean addCopy(byte[] page, int record) {
    int copies = copies(page, record);
    if (copies == Integer.MAX_VALUE) {
      return false;
    }
    Bytes.putInt(page, record + COPIES, copies + 1);
    return true;
  }
}
