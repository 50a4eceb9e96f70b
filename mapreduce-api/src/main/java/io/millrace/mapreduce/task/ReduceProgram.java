package io.millrace.mapreduce.task;

import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import io.millrace.tasktracker.shuffle.SortedInput;
import org.apache.hadoop.mapreduce.TaskCounter;

/** The reduce stage. */
public final class ReduceProgram implements TaskProgram {
  /** Hadoop gives a third of a reduce's progress each to its copy, its sort and its reducer. */
  private static final float THIRD = 1f / 3;

  @Override
  public void run(TaskContext context) throws Exception {
    HadoopAttempt.of(context).run(ReduceProgram::reduce);
  }

  private static void reduce(HadoopAttempt attempt) throws Exception {
    TaskContext engine = attempt.engine;
    AttemptReporter reporter = attempt.reporter;
    int edge = engine.job().graph().edgesInto(engine.attempt().stage()).get(0);
    ShuffleTypes types = new ShuffleTypes(attempt);
    Tally groups = reporter.tally(TaskCounter.REDUCE_INPUT_GROUPS);
    Tally records = reporter.tally(TaskCounter.REDUCE_INPUT_RECORDS);
    Grouping grouping =
        new Grouping(
            attempt, types, attempt.conf.getOutputValueGroupingComparator(), groups, records);
    try (SortedInput input =
        new SortedInput(
            engine,
            engine.input(edge, engine.attempt().task()),
            types.sortOrder,
            engine.memory().share())) {
      reporter.incrCounter(TaskCounter.SHUFFLED_MAPS, attempt.conf.getNumMapTasks());
      reporter.incrCounter(TaskCounter.REDUCE_SHUFFLE_BYTES, input.byteCount());
      reporter.incrCounter(TaskCounter.COMBINE_INPUT_RECORDS, 0);
      reporter.incrCounter(TaskCounter.COMBINE_OUTPUT_RECORDS, 0);
      reporter.follow(
          new PartitionProgress(grouping, groups, records, input.recordCount()), 2 * THIRD, THIRD);
      boolean newApi = attempt.usesNewApi();
      Object reducer =
          newApi
              ? attempt.make(attempt.context.getReducerClass())
              : attempt.make(attempt.conf.getReducerClass());
      Emitter output = FusedOutput.open(attempt, TaskCounter.REDUCE_OUTPUT_RECORDS);
      try {
        grouping.reduce(reducer, newApi, input.records(), output);
        output.close(attempt.context);
      } catch (Throwable failure) {
        output.abandon(attempt.context, failure);
        throw failure;
      }
    }
  }

  private record PartitionProgress(Grouping grouping, Tally groups, Tally records, long total)
      implements InputProgress {
    /** Like Hadoop's, it counts the record that has been looked ahead to. */
    @Override
    public float lastFraction() {
      return total == 0 ? 1 : Math.min(1, (records.value() + grouping.skipped + 1f) / total);
    }

    @Override
    public String place() {
      return "in key group "
          + groups.value()
          + ", after "
          + records.value()
          + " of its "
          + total
          + " input records";
    }
  }
}
