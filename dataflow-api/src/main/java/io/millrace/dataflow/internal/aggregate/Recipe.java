package io.millrace.dataflow.internal.aggregate;

import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import java.io.Serializable;
import java.util.List;

/** An aggregate as it is shipped to tasks. */
final class Recipe<T, R> implements Aggregate<T, R> {
  private static final long serialVersionUID = 1;

  interface Opener extends Serializable {
    Fold open(Workspace workspace);
  }

  private final Class<?> resultType;
  private final Opener opener;

  /** The result's type is {@code Object} where only the user's functions know it. */
  Recipe(Class<?> resultType, Opener opener) {
    this.resultType = resultType;
    this.opener = opener;
  }

  static Recipe<?, ?> of(Aggregate<?, ?> aggregate) {
    if (aggregate instanceof Recipe<?, ?> recipe) {
      return recipe;
    }
    throw new DataflowException(
        aggregate.getClass().getName() + " implements Aggregate; use Aggregates.of instead");
  }

  Class<?> resultType() {
    return resultType;
  }

  Fold open(Workspace workspace) {
    return opener.open(workspace);
  }

  @Override
  public <U> Aggregate<T, U> andThen(MapFunction<? super R, ? extends U> finish) {
    return CombinedFold.of(List.of(this), results -> finish.apply(Erased.cast(results[0])));
  }
}
