package io.millrace.core.graph;

/** What one task reads of an output: some partitions of some producing tasks. Both half-open. */
public record Slice(int firstProducer, int endProducer, int firstPartition, int endPartition) {
  public static final Slice EMPTY = new Slice(0, 0, 0, 0);

  public Slice {
    if (firstProducer < 0
        || endProducer < firstProducer
        || firstPartition < 0
        || endPartition < firstPartition) {
      throw new IllegalArgumentException(
          "A slice cannot hold "
              + ranges(firstProducer, endProducer, firstPartition, endPartition));
    }
  }

  /** One partition of all of a stage's tasks. */
  public static Slice ofPartition(int producers, int partition) {
    return new Slice(0, producers, partition, partition + 1);
  }

  /** All partitions of one task. */
  public static Slice ofProducer(int producer, int partitions) {
    return new Slice(producer, producer + 1, 0, partitions);
  }

  public boolean hasPartition(int partition) {
    return firstPartition <= partition && partition < endPartition;
  }

  @Override
  public String toString() {
    return ranges(firstProducer, endProducer, firstPartition, endPartition);
  }

  private static String ranges(int producer, int endProducer, int partition, int endPartition) {
    return "producers [%s, %s) and partitions [%s, %s)"
        .formatted(producer, endProducer, partition, endPartition);
  }
}
