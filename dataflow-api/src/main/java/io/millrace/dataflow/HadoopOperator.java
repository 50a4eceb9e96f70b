package io.millrace.dataflow;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.hadoop.MapperCalls;
import io.millrace.dataflow.internal.hadoop.ReducerCalls;
import io.millrace.dataflow.internal.hadoop.ReducerChoice;
import io.millrace.dataflow.internal.hadoop.UserClass;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** A mapper or reducer from keys K and values V to K2 and V2, made by {@link HadoopOperators}. */
public final class HadoopOperator<K, V, K2, V2>
    implements Function<Dataset<? extends Pair<? extends K, ? extends V>>, Dataset<Pair<K2, V2>>> {
  private final UserClass code;

  HadoopOperator(UserClass code) {
    this.code = code;
  }

  /** Adds the settings that this configuration has now to the job's, for this operator alone. */
  public HadoopOperator<K, V, K2, V2> with(Configuration conf) {
    return new HadoopOperator<>(code.with(conf));
  }

  public HadoopOperator<K, V, K2, V2> with(String key, String value) {
    return new HadoopOperator<>(code.with(key, value));
  }

  /** Sets the number of reducers. A mapper keeps the partitions of its input. */
  public HadoopOperator<K, V, K2, V2> reducers(int count) {
    return with(MRJobConfig.NUM_REDUCES, Integer.toString(count));
  }

  @Override
  public Dataset<Pair<K2, V2>> apply(Dataset<? extends Pair<? extends K, ? extends V>> input) {
    Dataset<Pair<?, ?>> pairs = Erased.cast(input);
    JobConf conf = code.configuration(pairs.flow().configuration());
    UserClass inspected = code.inspect(conf);
    if (code.isMapper()) {
      return Erased.cast(pairs.mapPartitions(new MapperCalls(inspected)));
    }
    int reducers = conf.getNumReduceTasks();
    return pairs
        .partitionBy(reducers, new ReducerChoice(inspected, reducers))
        .then(new ReducerCalls(inspected));
  }
}
