package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.sort.RecordSorter;
import io.millrace.dataflow.internal.step.Outlet;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.hdfsio.serial.ObjectEncoder;
import io.millrace.hdfsio.serial.Serializations;
import java.io.IOException;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** Sorts and groups each partition with Hadoop's comparators, and runs a reducer over it. */
public final class ReducerCalls implements Step {
  private static final long serialVersionUID = 1;

  private final UserClass reducer;

  public ReducerCalls(UserClass reducer) {
    this.reducer = reducer;
  }

  @Override
  public boolean usesMemory() {
    return true;
  }

  @Override
  public Receiver open(StepContext context, Receiver next) {
    UserClass.InTask inTask = reducer.new InTask(context.task());
    return new Receiver() {
      private @Nullable Partition partition;

      @Override
      public void accept(@Nullable Object key, @Nullable Object element) throws Exception {
        Pair<?, ?> pair = reducer.pair(element);
        if (pair.key() == null || pair.value() == null) {
          throw new DataflowException(
              reducer.name() + " cannot be given " + pair + ". Use NullWritable in place of null");
        }
        if (partition == null) {
          partition =
              new Partition(context, inTask, pair.key().getClass(), pair.value().getClass());
        }
        partition.add(pair.key(), pair.value());
      }

      @Override
      public void end() throws Exception {
        if (partition == null) {
          // Its setup and cleanup run all the same.
          partition = new Partition(context, inTask, NullWritable.class, NullWritable.class);
        }
        partition.reduce(new Outlet<>(next));
        close();
      }

      @Override
      public void close() {
        if (partition != null) {
          partition.close();
          partition = null;
        }
      }
    };
  }

  /** The first record tells the classes of all. */
  private final class Partition {
    private final Class<?> keyClass;
    private final Class<?> valueClass;
    private final ObjectEncoder<Object> keys;
    private final ObjectEncoder<Object> values;
    private final ByteSink record = new ByteSink(64);
    private final UserClass.Run run;
    private final RecordSorter sorter;

    Partition(StepContext context, UserClass.InTask inTask, Class<?> keyClass, Class<?> valueClass)
        throws Exception {
      this.keyClass = keyClass;
      this.valueClass = valueClass;
      JobConf outside = inTask.outside();
      if (!WritableComparable.class.isAssignableFrom(keyClass)
          && outside.get(MRJobConfig.KEY_COMPARATOR) == null) {
        throw new DataflowException(
            reducer.name() + " needs WritableComparable keys, but got a " + keyClass.getName());
      }
      try {
        Serializations serializations = new Serializations(outside);
        keys = serializations.encoder(Erased.cast(keyClass));
        values = serializations.encoder(Erased.cast(valueClass));
      } catch (IOException e) {
        throw new DataflowException(reducer.name() + ": " + e.getMessage(), e);
      }
      run = inTask.begin(RunningTask.current().partition());
      try {
        run.attempt.conf().set(MRJobConfig.MAP_OUTPUT_KEY_CLASS, keyClass.getName());
        run.attempt.conf().set(MRJobConfig.MAP_OUTPUT_VALUE_CLASS, valueClass.getName());
        sorter = new RecordSorter(context.task(), run.attempt.sortOrder(), context.memory());
      } catch (Exception | Error e) {
        run.close();
        throw e;
      }
    }

    void add(Object key, Object value) throws IOException {
      check(key, keyClass, "keys");
      check(value, valueClass, "values");
      record.truncate(0);
      keys.encode(key, record);
      int keyLength = record.length();
      values.encode(value, record);
      sorter.write(record.array(), 0, keyLength, record.length() - keyLength);
    }

    private void check(Object given, Class<?> first, String role) {
      if (given.getClass() != first) {
        throw new DataflowException(
            reducer.name()
                + " needs "
                + role
                + " of one class, but got both "
                + first.getName()
                + " and "
                + given.getClass().getName());
      }
    }

    void reduce(Outlet<Pair<?, ?>> outlet) throws Exception {
      try {
        run.enter();
        run.attempt.reduce(sorter.read(), run.collector(outlet));
      } finally {
        run.leave();
        outlet.check();
      }
    }

    void close() {
      sorter.clear();
      run.close();
    }
  }
}
