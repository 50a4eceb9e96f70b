package io.millrace.dataflow.internal.parquet;

import org.jspecify.annotations.Nullable;

/** A value in a file that its Java type cannot hold, which makes its row a bad one. */
final class Misfit extends RuntimeException {
  private static final long serialVersionUID = 1;

  final @Nullable String column;
  final @Nullable String value;
  final String reason;

  Misfit(@Nullable String column, @Nullable String value, String reason) {
    super(reason, null, false, false);
    this.column = column;
    this.value = value;
    this.reason = reason;
  }
}
