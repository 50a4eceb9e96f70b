package io.millrace.dataflow.internal.run;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.ship.JobDepot;
import io.millrace.dataflow.internal.ship.Parcel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The task that this thread runs, for code that a user's function calls. */
public final class RunningTask implements TaskScope, AutoCloseable {
  private static final ThreadLocal<@Nullable RunningTask> CURRENT = new ThreadLocal<>();
  private static final long LARGE_BYTES = 256 << 10;

  private final TaskContext task;
  private final TypeTable types;
  private final JobDepot depot;
  private final TaskResult result = new TaskResult();
  private final Map<String, Tally> tallies = new HashMap<>();
  private long memory;
  private long inputBytes;
  private int number;
  private int partition;

  @SuppressWarnings("ThreadLocalUsage")
  RunningTask(TaskContext task) {
    this.task = task;
    types = new TypeTable(task.classLoader());
    depot = new JobDepot(task.job().environment().exchangeDirectory(), task.configuration());
    CURRENT.set(this);
  }

  /** Whether this thread runs a task at all. */
  public static boolean isCurrent() {
    return CURRENT.get() != null;
  }

  public static RunningTask current() {
    RunningTask running = CURRENT.get();
    if (running == null) {
      throw new DataflowException(
          "This works only in an operator's function, on the thread that called it");
    }
    return running;
  }

  @Override
  public TaskContext task() {
    return task;
  }

  /** The part of the task's memory that each of its operators may hold. */
  @Override
  public long memory() {
    return memory;
  }

  @Override
  public Codec newCodec() {
    return types.newCodec();
  }

  public Parcel.Depot depot() {
    return depot;
  }

  public TaskResult result() {
    return result;
  }

  /** The task's place among all tasks of its dataset. */
  public int number() {
    return number;
  }

  /** The partition in hand, counted within the stage. */
  public int partition() {
    return partition;
  }

  /** Whether it reads enough to repay a millisecond of preparation. */
  public boolean isLarge() {
    return inputBytes >= LARGE_BYTES;
  }

  void begin(StagePlan stage, TaskPlan plan, long operatorMemory) {
    types.addNames(stage.typeNames());
    number = plan.number();
    memory = operatorMemory;
    inputBytes = plan.bytes();
  }

  void enter(int partition) {
    this.partition = partition;
  }

  /** This task's one tally for an accumulator. */
  Tally tally(Tally accumulator) {
    return tallies.computeIfAbsent(accumulator.id(), id -> accumulator.fresh());
  }

  TaskResult finish() {
    result.tallies = new HashMap<>();
    for (Tally tally : tallies.values()) {
      ByteSink bytes = new ByteSink(16);
      newCodec().writeValue(tally.added(), bytes);
      result.tallies.put(tally.id(), Arrays.copyOf(bytes.array(), bytes.length()));
    }
    result.typeNames = types.names();
    return result;
  }

  @Override
  public void close() {
    CURRENT.remove();
    depot.close();
  }
}
