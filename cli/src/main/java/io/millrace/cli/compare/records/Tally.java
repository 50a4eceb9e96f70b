package io.millrace.cli.compare.records;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Counts the differences of each kind, and keeps the first few as samples. */
final class Tally {
  private static final int SAMPLES = 3;

  private final Map<Difference, Long> counts = new EnumMap<>(Difference.class);
  private final Map<Difference, List<String>> samples = new EnumMap<>(Difference.class);

  void add(Difference kind, long count, String file, Supplier<String> sample) {
    counts.merge(kind, count, Long::sum);
    List<String> kept = samples.computeIfAbsent(kind, unused -> new ArrayList<>());
    if (kept.size() < SAMPLES) {
      kept.add(Printable.of(file) + ": " + sample.get());
    }
  }

  void report(Findings findings) {
    samples.forEach(
        (kind, kept) -> {
          findings.add(kind.verdict, kind.heading + ": " + counts.get(kind));
          kept.forEach(sample -> findings.add(kind.verdict, "  " + sample));
        });
  }
}
