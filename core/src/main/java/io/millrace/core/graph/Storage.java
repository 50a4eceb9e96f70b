package io.millrace.core.graph;

/** Where the pages of an output wait for their consumers. */
public enum Storage {
  /** In the producer's memory, or its local disk under pressure. Read while they are produced. */
  PIPELINED,
  /** In one file a producer on the Hadoop file system. Read after every producer has finished. */
  MATERIALIZED
}
