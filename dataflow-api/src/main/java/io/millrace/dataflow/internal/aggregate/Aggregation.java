package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/** The steps that aggregate by key. A null key is a key like any other. */
public final class Aggregation implements Step {
  private static final long serialVersionUID = 1;

  private enum Phase {
    PARTIAL,
    MERGE,
    COMPLETE
  }

  private final Phase phase;
  private final Recipe<?, ?> recipe;

  private Aggregation(Phase phase, Aggregate<?, ?> aggregate) {
    this.phase = phase;
    recipe = Recipe.of(aggregate);
  }

  /** A last step, which writes keys and states. It may write a key any number of times. */
  public static Step partial(Aggregate<?, ?> aggregate) {
    return new Aggregation(Phase.PARTIAL, aggregate);
  }

  /** A first step, which reads what {@link #partial} wrote and emits each key with its result. */
  public static Step merge(Aggregate<?, ?> aggregate) {
    return new Aggregation(Phase.MERGE, aggregate);
  }

  /** Both in one, for elements that are already partitioned by key. */
  public static Step complete(Aggregate<?, ?> aggregate) {
    return new Aggregation(Phase.COMPLETE, aggregate);
  }

  /** The first of equal elements, each of which must arrive as both key and value. */
  public static Aggregate<Object, Object> distinct() {
    return new Recipe<>(Object.class, FirstElementFold::new);
  }

  /** The result over no elements. */
  public static @Nullable Object ofNothing(Aggregate<?, ?> aggregate) {
    Workspace workspace =
        new Workspace(new TypeTable(Aggregation.class.getClassLoader())::newCodec);
    Fold fold = Recipe.of(aggregate).open(workspace);
    try {
      return fold.result(new byte[workspace.stateWidth()], workspace.stateWidth(), null);
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new DataflowException("An aggregate failed over no elements: " + e, e);
    }
  }

  @Override
  public Receiver open(StepContext context, Receiver next) {
    if (phase == Phase.PARTIAL) {
      return new PartialAggregator(recipe, context);
    }
    return phase == Phase.MERGE
        ? new MergingAggregator(recipe, context, next)
        : new CompleteAggregator(recipe, context, next);
  }

  @Override
  public boolean usesMemory() {
    return true;
  }
}
