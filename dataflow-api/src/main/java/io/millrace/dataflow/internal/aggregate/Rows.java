package io.millrace.dataflow.internal.aggregate;

import io.millrace.tasktracker.sort.RecordArena;

/** A batch of keys that lie in one array, and the record of each one's group once it is known. */
final class Rows {
  static final int CAPACITY = 256;

  final int[] keyOffsets = new int[CAPACITY];
  final int[] keyLengths = new int[CAPACITY];
  final int[] addresses = new int[CAPACITY];
  int count;

  private final RecordArena arena;

  Rows(RecordArena arena) {
    this.arena = arena;
  }

  /** Adds a key, and returns its row. */
  int add(int keyOffset, int keyLength) {
    int row = count++;
    keyOffsets[row] = keyOffset;
    keyLengths[row] = keyLength;
    return row;
  }

  byte[] page(int row) {
    return arena.page(addresses[row]);
  }

  int record(int row) {
    return RecordArena.offset(addresses[row]);
  }
}
