package io.millrace.core.tracker;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A named count. Group and name identify it; the labels are what people see. */
public record Counter(String group, String groupLabel, String name, String label, long value) {
  /** Adds up the counters of equal group and name. */
  public static List<Counter> sum(Iterable<List<Counter>> lists) {
    Map<List<String>, Counter> totals = new LinkedHashMap<>();
    for (List<Counter> list : lists) {
      for (Counter counter : list) {
        totals.merge(List.of(counter.group, counter.name), counter, Counter::plus);
      }
    }
    return new ArrayList<>(totals.values());
  }

  private Counter plus(Counter other) {
    return new Counter(group, groupLabel, name, label, value + other.value);
  }
}
