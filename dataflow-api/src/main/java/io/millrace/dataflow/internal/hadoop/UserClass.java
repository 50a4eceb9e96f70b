package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.function.Emitter;
import io.millrace.mapreduce.task.GuestAttempt;
import io.millrace.mapreduce.task.HadoopIds;
import io.millrace.tasktracker.isolation.FreshClasses;
import io.millrace.tasktracker.isolation.SharedStatics;
import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.jspecify.annotations.Nullable;

/** A user's mapper or reducer, with its settings. */
public final class UserClass implements Serializable {
  private static final long serialVersionUID = 1;

  private final Class<?> type;
  private final boolean isMapper;
  private final boolean newApi;
  private final JobSettings settings;
  private final PairClasses emitted;
  private final boolean hasState;

  private UserClass(
      Class<?> type,
      boolean isMapper,
      JobSettings settings,
      PairClasses emitted,
      boolean hasState) {
    this.type = type;
    this.isMapper = isMapper;
    this.settings = settings;
    this.emitted = emitted;
    this.hasState = hasState;
    newApi =
        isMapper
            ? JobSettings.usesNewApi(type, Mapper.class, org.apache.hadoop.mapred.Mapper.class)
            : JobSettings.usesNewApi(type, Reducer.class, org.apache.hadoop.mapred.Reducer.class);
  }

  public static UserClass mapper(Class<?> type) {
    return new UserClass(type, true, JobSettings.NONE, PairClasses.ANY, true);
  }

  public static UserClass reducer(Class<?> type) {
    return new UserClass(type, false, JobSettings.NONE, PairClasses.ANY, true);
  }

  public UserClass with(Configuration conf) {
    return new UserClass(type, isMapper, settings.with(conf), emitted, hasState);
  }

  public UserClass with(String key, String value) {
    return new UserClass(type, isMapper, settings.with(key, value), emitted, hasState);
  }

  public UserClass emitting(Class<?> keyClass, Class<?> valueClass) {
    return new UserClass(type, isMapper, settings, new PairClasses(keyClass, valueClass), hasState);
  }

  /** In the driver: finds out whether the class can do without statics of its own. */
  public UserClass inspect(JobConf conf) {
    boolean found = SharedStatics.sharesMutableStatics(conf, conf.getClassLoader());
    return new UserClass(type, isMapper, settings, emitted, found);
  }

  public boolean isMapper() {
    return isMapper;
  }

  public String name() {
    return type.getSimpleName();
  }

  /** The job's configuration as this class will find it. */
  public JobConf configuration(Configuration job) {
    JobConf conf = new JobConf(job);
    configure(conf);
    return conf;
  }

  void configure(JobConf conf) {
    settings.applyTo(conf);
    JobSettings.chooseApi(conf, newApi);
    JobSettings.forbidOutput(conf);
    String key;
    if (newApi) {
      key = isMapper ? MRJobConfig.MAP_CLASS_ATTR : MRJobConfig.REDUCE_CLASS_ATTR;
    } else {
      key = isMapper ? "mapred.mapper.class" : "mapred.reducer.class";
    }
    conf.set(key, type.getName());
    if (!conf.getTrimmed(newApi ? "mapreduce.multipleoutputs" : "mo.namedOutputs", "").isEmpty()) {
      throw JobSettings.sideOutputRefusal();
    }
  }

  Pair<?, ?> pair(@Nullable Object element) {
    if (element == null) {
      throw new DataflowException(name() + " needs pairs, but got a null");
    }
    return (Pair<?, ?>) element;
  }

  /** The class as one task has it. */
  final class InTask {
    private final TaskContext task;
    private final JobConf outside;

    InTask(TaskContext task) {
      this.task = task;
      outside = configuration(task.configuration());
      outside.setClassLoader(task.classLoader());
    }

    /** A configuration that finds the classes of the dataset's elements. */
    JobConf outside() {
      return outside;
    }

    Run begin(int partition) throws Exception {
      return new Run(this, partition);
    }
  }

  /**
   * The work on one partition. Hadoop gives that a JVM, so a class that has static state is loaded
   * anew for it, and records are copied from one loader's classes to the other's.
   */
  final class Run implements AutoCloseable {
    final GuestAttempt attempt;
    private final InTask host;
    private final @Nullable FreshClasses fresh;

    private Run(InTask host, int partition) throws Exception {
      this.host = host;
      TaskContext task = host.task;
      FreshClasses classes = hasState ? new FreshClasses(task, type) : null;
      fresh = classes;
      int stage = isMapper ? HadoopIds.MAP_STAGE : HadoopIds.REDUCE_STAGE;
      try {
        attempt =
            new GuestAttempt(
                task,
                HadoopIds.guest(task.attempt(), stage, partition),
                conf -> {
                  configure(conf);
                  if (classes != null) {
                    conf.setClassLoader(classes.loader());
                    classes.configure(conf);
                  }
                });
      } catch (Exception | Error e) {
        close();
        throw e;
      }
    }

    boolean hasOwnClasses() {
      return fresh != null;
    }

    /** Makes the context class loader the mapper's or reducer's. */
    void enter() {
      if (fresh != null) {
        Thread.currentThread().setContextClassLoader(fresh.loader());
      }
    }

    void leave() {
      if (fresh != null) {
        Thread.currentThread().setContextClassLoader(host.task.classLoader());
      }
    }

    OutputCollector<Object, Object> collector(Emitter<Pair<?, ?>> results) {
      Copier copier = new Copier(attempt.conf(), host.outside);
      return new OutputCollector<>() {
        @Override
        public void collect(@Nullable Object key, @Nullable Object value) throws IOException {
          leave();
          try {
            results.emit(emitted.pair(copier.copy(key), copier.copy(value), type));
          } finally {
            enter();
          }
        }
      };
    }

    @Override
    public void close() {
      leave();
      if (fresh != null) {
        fresh.close();
      }
    }
  }
}
