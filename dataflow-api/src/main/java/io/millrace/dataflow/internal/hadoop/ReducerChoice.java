package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.mapreduce.task.GuestAttempt;
import io.millrace.mapreduce.task.HadoopIds;
import org.apache.hadoop.mapreduce.Partitioner;
import org.jspecify.annotations.Nullable;

/** Asks the configuration's partitioner for each record's partition. */
public final class ReducerChoice implements MapFunction<Pair<?, ?>, Integer> {
  private static final long serialVersionUID = 1;

  private final UserClass reducer;
  private final int partitions;
  private transient @Nullable Partitioner<Object, Object> partitioner;

  public ReducerChoice(UserClass reducer, int partitions) {
    this.reducer = reducer;
    this.partitions = partitions;
  }

  @Override
  public Integer apply(Pair<?, ?> element) throws Exception {
    Pair<?, ?> pair = reducer.pair(element);
    // The reducer's side refuses a null, and says why.
    if (partitions == 1 || pair.key() == null || pair.value() == null) {
      return 0;
    }
    if (partitioner == null) {
      TaskContext task = RunningTask.current().task();
      var id = HadoopIds.guest(task.attempt(), HadoopIds.MAP_STAGE, task.attempt().task());
      GuestAttempt attempt = new GuestAttempt(task, id, reducer::configure);
      attempt.conf().setMapOutputKeyClass(pair.key().getClass());
      partitioner = attempt.partitioner();
    }
    return partitioner.getPartition(pair.key(), pair.value(), partitions);
  }
}
