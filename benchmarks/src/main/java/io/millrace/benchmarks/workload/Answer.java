package io.millrace.benchmarks.workload;

import java.util.Optional;

/** As much of an output as it takes to compare it, so that the files can be deleted. */
public interface Answer {
  /** The first difference from an answer to the same workload, in words. */
  Optional<String> differenceFrom(Answer expected);
}
