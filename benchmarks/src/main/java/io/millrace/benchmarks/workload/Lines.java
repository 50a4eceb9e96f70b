package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Lines that must be the same, however they are spread over the part files. */
final class Lines implements Answer {
  private long count;
  private long sumOfHashes;
  private String last = "";

  private Lines() {}

  static Lines readInAnyOrder(Path output) throws IOException {
    Lines lines = new Lines();
    PartFiles.forEachLine(output, lines::add);
    return lines;
  }

  /** Refuses an output that is not in byte order, within the part files and across them. */
  static Lines readSorted(Path output) throws IOException {
    Lines lines = new Lines();
    PartFiles.forEachLine(output, lines::addInOrder);
    return lines;
  }

  private void add(String line) {
    count++;
    sumOfHashes += Hashing.farmHashFingerprint64().hashString(line, ISO_8859_1).asLong();
  }

  private void addInOrder(String line) throws IOException {
    if (line.compareTo(last) < 0) {
      throw new IOException("line " + (count + 1) + " of the output is out of order");
    }
    last = line;
    add(line);
  }

  @Override
  public Optional<String> differenceFrom(Answer expected) {
    Lines wanted = (Lines) expected;
    if (count != wanted.count) {
      return Optional.of(count + " lines instead of " + wanted.count);
    }
    return sumOfHashes == wanted.sumOfHashes ? Optional.empty() : Optional.of("other lines");
  }
}
