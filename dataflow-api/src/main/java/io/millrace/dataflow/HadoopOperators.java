package io.millrace.dataflow;

import io.millrace.dataflow.internal.hadoop.UserClass;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;

/**
 * Existing mappers and reducers as operators on pairs, for {@link Dataset#apply}. Each partition is
 * a task to them, with its own setup, cleanup and static fields. Their counters are not reported.
 */
public final class HadoopOperators {
  private HadoopOperators() {}

  /** For a mapper of the {@code mapreduce} API that fixes its types. */
  public static <K, V, K2, V2> HadoopOperator<K, V, K2, V2> mapper(
      Class<? extends Mapper<K, V, K2, V2>> mapper) {
    return new HadoopOperator<>(UserClass.mapper(mapper));
  }

  /** For any mapper of either API, with the classes of what it emits. */
  public static <K2, V2> HadoopOperator<Object, Object, K2, V2> mapper(
      Class<?> mapper, Class<K2> keyClass, Class<V2> valueClass) {
    return new HadoopOperator<>(UserClass.mapper(mapper).emitting(keyClass, valueClass));
  }

  /**
   * For a reducer of the {@code mapreduce} API that fixes its types. The shuffle before it is a
   * job's: the configuration gives the partitioner, the comparators and the number of reducers,
   * which is 1 unless it is set.
   */
  public static <K, V, K2, V2> HadoopOperator<K, V, K2, V2> reducer(
      Class<? extends Reducer<K, V, K2, V2>> reducer) {
    return new HadoopOperator<>(UserClass.reducer(reducer));
  }

  /** The same for any reducer of either API, with the classes of what it emits. */
  public static <K2, V2> HadoopOperator<Object, Object, K2, V2> reducer(
      Class<?> reducer, Class<K2> keyClass, Class<V2> valueClass) {
    return new HadoopOperator<>(UserClass.reducer(reducer).emitting(keyClass, valueClass));
  }
}
