package io.millrace.cli.compare;

import io.millrace.cli.compare.records.Findings;
import io.millrace.cli.compare.records.Printable;
import io.millrace.cli.compare.records.Verdict;
import io.millrace.cluster.worker.NetworkMeter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.mapreduce.Counter;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter;

/** Compares the job's own counters, and those of Hadoop's that do not depend on the engine. */
final class CounterComparison {
  private static final Set<String> ENGINE_GROUPS =
      Set.of(
          TaskCounter.class.getName(),
          JobCounter.class.getName(),
          FileSystemCounter.class.getName(),
          FileInputFormatCounter.class.getName(),
          FileOutputFormatCounter.class.getName(),
          NetworkMeter.GROUP,
          "Shuffle Errors");
  private static final List<TaskCounter> RECORD_COUNTERS =
      List.of(
          TaskCounter.MAP_INPUT_RECORDS,
          TaskCounter.MAP_OUTPUT_RECORDS,
          TaskCounter.REDUCE_INPUT_GROUPS,
          TaskCounter.REDUCE_OUTPUT_RECORDS);

  private CounterComparison() {}

  static void compare(Counters ours, Counters stock, Findings findings) {
    long ourCombined = value(ours, TaskCounter.COMBINE_INPUT_RECORDS);
    long stockCombined = value(stock, TaskCounter.COMBINE_INPUT_RECORDS);
    List<TaskCounter> fixed = new ArrayList<>(RECORD_COUNTERS);
    if (ourCombined == 0 && stockCombined == 0) {
      fixed.add(TaskCounter.REDUCE_INPUT_RECORDS);
    }
    int differing = 0;
    for (TaskCounter counter : fixed) {
      differing +=
          note(
              counter.name(),
              value(ours, counter),
              value(stock, counter),
              Verdict.DIFFERENT,
              findings);
    }

    boolean combinedAlike =
        ourCombined == stockCombined
            && value(ours, TaskCounter.COMBINE_OUTPUT_RECORDS)
                == value(stock, TaskCounter.COMBINE_OUTPUT_RECORDS);
    Map<String, Long> ourOwn = userCounters(ours);
    Map<String, Long> stockOwn = userCounters(stock);
    Set<String> names = new TreeSet<>(ourOwn.keySet());
    names.addAll(stockOwn.keySet());
    Verdict verdict = combinedAlike ? Verdict.DIFFERENT : Verdict.UNDECIDED;
    int ownDiffering = 0;
    for (String name : names) {
      ownDiffering +=
          note(
              name,
              ourOwn.getOrDefault(name, 0L),
              stockOwn.getOrDefault(name, 0L),
              verdict,
              findings);
    }
    if (ownDiffering > 0 && !combinedAlike) {
      findings.add(
          verdict,
          "  The combiner ran on other records, which changes counters that it or the reducer sets");
    }
    findings.add(
        Verdict.SAME,
        "Counters: "
            + (fixed.size() + names.size())
            + " compared, "
            + (differing + ownDiffering)
            + " differ");
  }

  /** Returns the number of differences noted. */
  private static int note(String name, long ours, long stock, Verdict verdict, Findings findings) {
    if (ours == stock) {
      return 0;
    }
    findings.add(
        verdict, "Counter " + Printable.of(name) + ": Millrace " + ours + ", Hadoop " + stock);
    return 1;
  }

  private static long value(Counters counters, TaskCounter counter) {
    return counters.findCounter(counter).getValue();
  }

  private static Map<String, Long> userCounters(Counters counters) {
    Map<String, Long> values = new HashMap<>();
    for (CounterGroup group : counters) {
      if (!ENGINE_GROUPS.contains(group.getName())) {
        for (Counter counter : group) {
          values.put(group.getName() + "/" + counter.getName(), counter.getValue());
        }
      }
    }
    return values;
  }
}
