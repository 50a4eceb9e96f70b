package io.millrace.benchmarks;

import java.util.List;
import java.util.Locale;

/**
 * Results as Markdown. The ratios are the fastest JVM peer's median, and DuckDB's, over the row's.
 */
final class Table {
  private static final String ROW = "| %-14s | %-12s | %8s | %15s | %7s | %7s | %8s | %8s |%n";

  private Table() {}

  static String header() {
    return ROW.formatted(
            "Workload", "Engine", "Median s", "Range s", "CPU s", "Peak MB", "JVM peer", "DuckDB")
        + ROW.formatted("", "", "", "", "", "", "", "").replace(' ', '-');
  }

  static String rows(String workload, List<Result> results) {
    StringBuilder rows = new StringBuilder();
    for (Result result : results) {
      rows.append(row(workload, result, results));
    }
    return rows.toString();
  }

  private static String row(String workload, Result result, List<Result> all) {
    String engine = result.engine().name();
    if (result.fault() != null) {
      return ROW.formatted(workload, engine, "none", result.fault(), "", "", "", "");
    }
    double seconds = result.median(Measurement::seconds);
    return ROW.formatted(
        workload,
        engine,
        figure("%.2f", seconds),
        result.dropped()
            ? "single run"
            : figure("%.2f", result.seconds().getMin())
                + figure(" - %.2f", result.seconds().getMax()),
        figure("%.1f", result.median(Measurement::cpuSeconds)),
        figure("%.0f", result.median(Measurement::peakMegabytes)),
        figure("%.2fx", Result.fastest(all, Engine.Role.JVM_PEER) / seconds),
        figure("%.2fx", Result.fastest(all, Engine.Role.NATIVE_PEER) / seconds));
  }

  private static String figure(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
