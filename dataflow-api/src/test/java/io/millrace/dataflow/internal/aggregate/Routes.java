package io.millrace.dataflow.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepHarness;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;

/** Runs an aggregate by each route that a plan can give it, with ample memory and with one page. */
final class Routes {
  private Routes() {}

  /** The result for each key, on which all routes must agree. */
  static <K, T, R> Map<K, R> aggregate(
      Path directory, Aggregate<? super T, R> aggregate, Iterable<Pair<K, T>> elements)
      throws Exception {
    Map<K, R> agreed = null;
    for (long memory : new long[] {StepHarness.AMPLE, StepHarness.ONE_PAGE}) {
      try (StepHarness harness = new StepHarness(directory, memory)) {
        StepHarness.Input input = StepHarness.decoded(elements);
        Map<K, R> complete = byKey(harness.run(shipped(Aggregation.complete(aggregate)), input));
        agreed = agreed == null ? complete : agreed;
        assertThat(complete).as("complete in %d bytes", memory).isEqualTo(agreed);
        StepHarness.Stored states = harness.written(shipped(Aggregation.partial(aggregate)), input);
        Map<K, R> merged = byKey(harness.run(shipped(Aggregation.merge(aggregate)), states));
        assertThat(merged).as("merged in %d bytes", memory).isEqualTo(agreed);
      }
    }
    return agreed;
  }

  /** The result of one group, whose key is null. */
  static <T, R> R total(Path directory, Aggregate<? super T, R> aggregate, List<T> values)
      throws Exception {
    List<Pair<Object, T>> elements = new ArrayList<>();
    values.forEach(value -> elements.add(new Pair<>(null, value)));
    Map<Object, R> results = aggregate(directory, aggregate, elements);
    assertThat(results).containsOnlyKeys((Object) null);
    return results.get(null);
  }

  static <K, R> Map<K, R> byKey(List<Pair<K, R>> emitted) {
    Map<K, R> results = new HashMap<>();
    emitted.forEach(pair -> results.put(pair.key(), pair.value()));
    assertThat(results.size()).as("keys, each emitted once").isEqualTo(emitted.size());
    return results;
  }

  private static Step shipped(Step step) {
    return SerializationUtils.clone(step);
  }
}
