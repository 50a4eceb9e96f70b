package io.millrace.cli.compare.records;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of a file, in order. */
interface RowReader extends Closeable {
  /** The next record, or null at the end. */
  @Nullable Row next() throws IOException;

  /** The record with its key and value as people read them, and the value led by its separator. */
  default Row legible(Row row) {
    return row;
  }

  /** Whether {@link #legible} shows the fields of a record, rather than its bytes. */
  default boolean showsFields() {
    return true;
  }
}
