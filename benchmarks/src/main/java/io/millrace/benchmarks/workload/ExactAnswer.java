package io.millrace.benchmarks.workload;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Part files that must have the same names and bytes. */
record ExactAnswer(Map<String, HashCode> digests) implements Answer {
  static ExactAnswer read(Path output) throws IOException {
    Map<String, HashCode> digests = new TreeMap<>();
    for (Path part : PartFiles.of(output)) {
      digests.put(
          part.getFileName().toString(), MoreFiles.asByteSource(part).hash(Hashing.sha256()));
    }
    return new ExactAnswer(digests);
  }

  @Override
  public Optional<String> differenceFrom(Answer expected) {
    MapDifference<String, HashCode> difference =
        Maps.difference(digests, ((ExactAnswer) expected).digests);
    return difference.areEqual() ? Optional.empty() : Optional.of("digests " + difference);
  }
}
