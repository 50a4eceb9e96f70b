package io.millrace.dataflow.internal.node;

import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.function.EmitFunction;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.function.PairFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.group.Grouping;
import io.millrace.dataflow.internal.narrow.Elementwise;
import io.millrace.dataflow.internal.narrow.Elementwise.Kind;
import io.millrace.dataflow.internal.narrow.Sample;
import io.millrace.dataflow.internal.plan.Declared;
import io.millrace.dataflow.internal.plan.Node;
import io.millrace.dataflow.internal.plan.Site;
import io.millrace.dataflow.internal.ship.Trial;
import io.millrace.dataflow.internal.step.Step;
import java.io.Serializable;

/** Makes the operators that need no edge, and checks their functions. */
public final class Narrow {
  private Narrow() {}

  public static Node map(Node input, MapFunction<?, ?> function) {
    return changing(input, new Elementwise(Kind.MAP, function), function);
  }

  public static Node mapPair(Node input, PairFunction<?, ?, ?> function) {
    return changing(input, new Elementwise(Kind.MAP_PAIR, function), function);
  }

  public static Node emit(Node input, EmitFunction<?, ?> function) {
    return changing(input, new Elementwise(Kind.EMIT, function), function);
  }

  public static Node partitions(Node input, EmitFunction<?, ?> function) {
    input.checkStorable(Site.here());
    return changing(input, Grouping.partitions(Erased.cast(function)), function);
  }

  public static Node flatten(Node input) {
    Step step = new Elementwise(Kind.FLATTEN, null);
    return new StepNode(input.site(), input, step, input.key(), Declared.unknown(input.site()));
  }

  public static Node filter(Node input, Condition<?> condition) {
    return keeping(input, new Elementwise(Kind.FILTER, condition), condition);
  }

  public static Node filterPair(Node input, PairFunction<?, ?, Boolean> condition) {
    return keeping(input, new Elementwise(Kind.FILTER_PAIR, condition), condition);
  }

  public static Node sample(Node input, double fraction, long seed) {
    return new StepNode(Site.here(), input, new Sample(fraction, seed), null, input.value());
  }

  public static Node keyBy(Node input, MapFunction<?, ?> key) {
    Site site = Site.here();
    Step step = new Elementwise(Kind.KEY, key);
    return new StepNode(site, input, step, Declared.resultOf(key, site), input.value());
  }

  public static Node values(Node input) {
    return new StepNode(input.site(), input, null, null, input.value());
  }

  private static Node changing(Node input, Step step, Serializable function) {
    Site site = Site.here();
    return new StepNode(site, input, step, input.key(), Declared.resultOf(function, site));
  }

  private static Node keeping(Node input, Step step, Serializable function) {
    Site site = Site.here();
    Trial.of(function, site);
    return new StepNode(site, input, step, input.key(), input.value());
  }
}
