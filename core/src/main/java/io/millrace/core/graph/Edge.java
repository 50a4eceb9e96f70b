package io.millrace.core.graph;

/**
 * Carries pages from every task of one stage to every task of another.
 *
 * @param producer index of the stage that writes
 * @param consumer index of the stage that reads
 */
public record Edge(int producer, int consumer, Routing routing, Storage storage) {
  /** Which consumer gets which page. */
  public enum Routing {
    /** One partition for each consumer; the producing program picks each record's. */
    PARTITIONED,
    /** One partition, which every consumer reads. */
    BROADCAST
  }
}
