package io.millrace.jobtracker;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts by name. Guava's multisets would do, but take long to load for a job that is tiny. */
final class Tally {
  private final Map<String, Integer> counts = new HashMap<>();

  /** Changes a count, and says whether it left or reached zero. */
  boolean add(String name, int change) {
    int before = count(name);
    if (before + change == 0) {
      counts.remove(name);
      return true;
    }
    counts.put(name, before + change);
    return before == 0;
  }

  int count(String name) {
    return counts.getOrDefault(name, 0);
  }

  boolean containsAny(List<String> names) {
    return !Collections.disjoint(counts.keySet(), names);
  }
}
