package io.millrace.benchmarks;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One engine's runs of one workload. After a failure or a different answer it has no time. */
final class Result {
  private final Engine engine;
  private final List<Measurement> runs = new ArrayList<>();
  private @Nullable String fault;
  private boolean dropped;

  Result(Engine engine) {
    this.engine = engine;
  }

  Engine engine() {
    return engine;
  }

  void add(Measurement run) {
    runs.add(run);
  }

  void disqualify(String reason) {
    fault = reason;
  }

  @Nullable String fault() {
    return fault;
  }

  Measurement last() {
    return runs.get(runs.size() - 1);
  }

  /** Leaves the engine out of further rounds. */
  void drop() {
    dropped = true;
  }

  boolean dropped() {
    return dropped;
  }

  /** The least median among the engines of a role that have a time, or NaN. */
  static double fastest(List<Result> results, Engine.Role role) {
    return results.stream()
        .filter(result -> result.engine.role() == role && result.fault == null)
        .mapToDouble(result -> result.median(Measurement::seconds))
        .min()
        .orElse(Double.NaN);
  }

  double median(ToDoubleFunction<Measurement> figure) {
    return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
  }

  DoubleSummaryStatistics seconds() {
    return runs.stream().mapToDouble(Measurement::seconds).summaryStatistics();
  }
}
