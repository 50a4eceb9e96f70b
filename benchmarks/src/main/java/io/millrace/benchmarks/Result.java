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

  double median(ToDoubleFunction<Measurement> figure) {
    return Quantiles.median().compute(runs.stream().mapToDouble(figure).toArray());
  }

  DoubleSummaryStatistics seconds() {
    return runs.stream().mapToDouble(Measurement::seconds).summaryStatistics();
  }
}
