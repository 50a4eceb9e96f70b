package io.millrace.benchmarks;

import java.util.List;
import java.util.Locale;

/** Results as Markdown. A ratio is the fastest peer's median time over the row's. */
final class Table {
  private static final String ROW = "| %-14s | %-12s | %8s | %15s | %7s | %7s | %6s |%n";

  private Table() {}

  static String header() {
    return ROW.formatted("Workload", "Engine", "Median s", "Range s", "CPU s", "Peak MB", "Ratio")
        + ROW.formatted("", "", "", "", "", "", "").replace(' ', '-');
  }

  static String rows(String workload, List<Result> results) {
    double peerSeconds =
        results.stream()
            .filter(result -> result.engine().peer() && result.fault() == null)
            .mapToDouble(result -> result.median(Measurement::seconds))
            .min()
            .orElse(Double.NaN);
    StringBuilder rows = new StringBuilder();
    for (Result result : results) {
      rows.append(row(workload, result, peerSeconds));
    }
    return rows.toString();
  }

  private static String row(String workload, Result result, double peerSeconds) {
    String engine = result.engine().name();
    if (result.fault() != null) {
      return ROW.formatted(workload, engine, "none", result.fault(), "", "", "");
    }
    double seconds = result.median(Measurement::seconds);
    return ROW.formatted(
        workload,
        engine,
        figure("%.2f", seconds),
        figure("%.2f", result.seconds().getMin()) + figure(" - %.2f", result.seconds().getMax()),
        figure("%.1f", result.median(Measurement::cpuSeconds)),
        figure("%.0f", result.median(Measurement::peakMegabytes)),
        figure("%.2fx", peerSeconds / seconds));
  }

  private static String figure(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }
}
