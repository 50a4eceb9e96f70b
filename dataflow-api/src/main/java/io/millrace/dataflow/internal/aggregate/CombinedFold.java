package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.MapFunction;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some folds side by side, and a function that makes one result of theirs. */
public final class CombinedFold extends Fold {
  private final Fold[] parts;
  private final MapFunction<@Nullable Object[], ?> combine;

  private CombinedFold(
      Workspace workspace, Recipe<?, ?>[] recipes, MapFunction<@Nullable Object[], ?> combine) {
    this.combine = combine;
    parts = new Fold[recipes.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = recipes[i].open(workspace);
    }
  }

  public static <T, R> Aggregate<T, R> of(
      List<Aggregate<?, ?>> parts, MapFunction<@Nullable Object[], ? extends R> combine) {
    return of(Object.class, parts, combine);
  }

  static <T, R> Aggregate<T, R> of(
      Class<?> resultType,
      List<Aggregate<?, ?>> parts,
      MapFunction<@Nullable Object[], ? extends R> combine) {
    Recipe<?, ?>[] recipes = new Recipe<?, ?>[parts.size()];
    for (int i = 0; i < recipes.length; i++) {
      recipes[i] = Recipe.of(parts.get(i));
    }
    return new Recipe<>(resultType, workspace -> new CombinedFold(workspace, recipes, combine));
  }

  @Override
  void take(@Nullable Object element, int row) throws Exception {
    for (Fold part : parts) {
      part.take(element, row);
    }
  }

  @Override
  void add(Rows rows) throws Exception {
    for (Fold part : parts) {
      part.add(rows);
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws Exception {
    for (Fold part : parts) {
      part.write(page, record, out);
    }
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws Exception {
    for (Fold part : parts) {
      part.merge(page, record, in);
    }
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) throws Exception {
    @Nullable Object[] results = new Object[parts.length];
    for (int i = 0; i < results.length; i++) {
      results[i] = parts[i].result(page, record, key);
    }
    try {
      return combine.apply(results);
    } catch (NullPointerException e) {
      if (!Arrays.asList(results).contains(null)) {
        throw e;
      }
      throw new DataflowException(
          "An aggregate of no values is null, and the function that takes the results "
              + Arrays.toString(results)
              + forKey(key)
              + " fails on null",
          e);
    }
  }
}
