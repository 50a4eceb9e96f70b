package io.millrace.benchmarks.workload;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Part files that must have the same names and bytes. */
record ExactAnswer(Map<String, HashCode> digests) implements Answer {
  static ExactAnswer read(Path output) throws IOException {
    return of(PartFiles.of(output));
  }

  /** For a copy of an input, which has no mark of success. */
  static ExactAnswer readCopy(Path output) throws IOException {
    return of(PartFiles.in(output));
  }

  /** For a total order whose cuts between the part files are sampled at random. */
  static ExactAnswer readJoined(Path output) throws IOException {
    List<ByteSource> parts = PartFiles.of(output).stream().map(MoreFiles::asByteSource).toList();
    return new ExactAnswer(Map.of("all parts", ByteSource.concat(parts).hash(Hashing.sha256())));
  }

  private static ExactAnswer of(List<Path> parts) throws IOException {
    Map<String, HashCode> digests = new TreeMap<>();
    for (Path part : parts) {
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
