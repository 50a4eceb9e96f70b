package io.millrace.tasktracker.order;

/** An order of serialized keys. Unless it is normalized, it is used by one thread at a time. */
public interface KeyOrder {
  /** A holder for one key at a time. */
  SortKey newKey();
}
