package io.millrace.mapreduce.task;

import io.millrace.core.graph.Payload;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.order.KeyOrder;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskCounter;

/**
 * One piece of a MapReduce task, at work in a task of another kind. The configuration names the
 * classes and their API, as a job's does. Counters work, but nobody collects them.
 */
public final class GuestAttempt {
  private final HadoopAttempt attempt;

  /**
   * Makes the attempt's configuration from the job's.
   *
   * @param changes applied to it before anything is made
   */
  public GuestAttempt(TaskContext engine, TaskAttemptID id, Consumer<JobConf> changes)
      throws Exception {
    JobConf conf = AttemptConfiguration.forTask(engine, id);
    changes.accept(conf);
    conf.set(MRJobConfig.ID, id.getJobID().toString());
    attempt = new HadoopAttempt(engine, id, conf, new AttemptReporter(id, engine.pulse(), conf));
  }

  public JobConf conf() {
    return attempt.conf;
  }

  /**
   * Runs the mapper over a split of the input format.
   *
   * @param split the name of its class, as {@code Text} writes a string, and then the split
   * @param locate is told who can say where the reader is
   */
  public void mapSplit(
      DataInputStream split,
      OutputCollector<Object, Object> output,
      Consumer<Supplier<String>> locate)
      throws Exception {
    InputVersions.check(split, attempt);
    Object parsed = MapProgram.readSplit(attempt, split);
    SplitProgress progress = new SplitProgress(attempt, parsed);
    attempt.reporter.follow(progress, 0, 1);
    locate.accept(progress::place);
    if (attempt.usesNewApi()) {
      NewApiMap.run(attempt, (InputSplit) parsed, progress, () -> emitter(output));
    } else {
      var old = (org.apache.hadoop.mapred.InputSplit) parsed;
      OldApiMap.run(attempt, old, progress, () -> emitter(output));
    }
  }

  /**
   * Runs the mapper over records that come from no split.
   *
   * @param noSplit what the mapper gets if it asks for its split
   */
  public void map(
      Iterator<Map.Entry<Object, Object>> records,
      OutputCollector<Object, Object> output,
      Supplier<RuntimeException> noSplit)
      throws Exception {
    SplitlessMap.run(attempt, records, emitter(output), noSplit);
  }

  public Partitioner<Object, Object> partitioner() throws ClassNotFoundException {
    return ShuffleOutput.partitioner(attempt);
  }

  /** The order in which the reducer expects the serialized keys. */
  public KeyOrder sortOrder() throws IOException {
    return new ShuffleTypes(attempt).sortOrder;
  }

  public void reduce(RecordCursor sorted, OutputCollector<Object, Object> output) throws Exception {
    boolean newApi = attempt.usesNewApi();
    new Grouping(
            attempt,
            new ShuffleTypes(attempt),
            attempt.conf.getOutputValueGroupingComparator(),
            attempt.reporter.tally(TaskCounter.REDUCE_INPUT_GROUPS),
            attempt.reporter.tally(TaskCounter.REDUCE_INPUT_RECORDS))
        .reduce(
            newApi
                ? attempt.make(attempt.context.getReducerClass())
                : attempt.make(attempt.conf.getReducerClass()),
            newApi,
            sorted,
            emitter(output));
  }

  /** Sets the task up with the committer, and opens the output format's writer. */
  public Output openOutput() throws Exception {
    TaskCommit commit = new TaskCommit(attempt);
    try {
      commit.setUp();
      return new Output(new FormatOutput(attempt, TaskCounter.REDUCE_OUTPUT_RECORDS), commit);
    } catch (Throwable failure) {
      commit.abort(failure);
      throw failure;
    }
  }

  /** An open writer, which must be committed or aborted. */
  public final class Output {
    private final Emitter writer;

    private final TaskCommit commit;

    private Output(Emitter writer, TaskCommit commit) {
      this.commit = commit;
      this.writer = writer;
    }

    public void write(Object key, Object value) throws IOException, InterruptedException {
      writer.write(key, value);
    }

    /** Returns what {@link CommitReceipt#checkAll} takes before the job's commit. */
    public Payload commit() throws Exception {
      writer.close(attempt.context);
      return commit.commit();
    }

    /** Adds what goes wrong meanwhile to {@code failure}. */
    public void abort(Throwable failure) {
      writer.abandon(attempt.context, failure);
      commit.abort(failure);
    }
  }

  private static Emitter emitter(OutputCollector<Object, Object> output) {
    return new Emitter() {
      @Override
      public void collect(Object key, Object value) throws IOException {
        output.collect(key, value);
      }

      @Override
      public void close(TaskAttemptContext context) {}
    };
  }
}
