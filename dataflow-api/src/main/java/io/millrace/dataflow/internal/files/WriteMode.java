package io.millrace.dataflow.internal.files;

/** What a write does with data that its target already holds. */
public enum WriteMode {
  CREATE,
  OVERWRITE,
  OVERWRITE_PARTITIONS
}
