package io.millrace.tasktracker.order;

/** Holds a key ready for comparing, so that preparing it is paid for once. */
public interface SortKey {
  /** Takes on a key, whose bytes stay unchanged while it is compared. */
  void point(byte[] bytes, int offset, int length);

  /** Compares with another holder of the same order. It need not be consistent. */
  int compareWith(SortKey other);
}
