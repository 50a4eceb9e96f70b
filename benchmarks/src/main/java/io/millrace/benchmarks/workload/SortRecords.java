package io.millrace.benchmarks.workload;

import java.util.SplittableRandom;

/** What TeraSort reads: records of 100 bytes, whose first ten are a uniformly random key. */
final class SortRecords extends Input {
  private static final int FILES = 2;
  private static final int RECORD_BYTES = 100;

  private final long records;

  SortRecords(long records) {
    super("records-" + records, FILES);
    this.records = records;
  }

  /** TeraGen takes no seed. Unlike its values, these give compression nothing to gain. */
  @Override
  Generator generator(SplittableRandom random) {
    byte[] record = new byte[RECORD_BYTES];
    return out -> {
      for (long i = 0; i < records / FILES; i++) {
        random.nextBytes(record);
        out.write(record);
      }
    };
  }
}
