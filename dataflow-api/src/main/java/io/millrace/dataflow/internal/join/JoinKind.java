package io.millrace.dataflow.internal.join;

/** Which rows a join gives. */
public enum JoinKind {
  /** Every pair of rows with equal keys. */
  INNER,
  /** The pairs, and the left rows that match nothing. */
  LEFT,
  /** The pairs, and the right rows that match nothing. */
  RIGHT,
  /** The pairs, and all rows that match nothing. */
  FULL,
  /** Each left row that has a match, once. */
  SEMI,
  /** Each left row that has none. */
  ANTI
}
