package io.millrace.dataflow.internal.run;

import static java.util.Objects.requireNonNull;

import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskObserver;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.step.Receiver;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.dataflow.internal.step.Step;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.dataflow.internal.step.StoredElements;
import io.millrace.dataflow.io.Source;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt's operators, and the loop that feeds them each of its partitions. */
final class Pipeline implements TaskObserver {
  private final RunningTask running;
  private final TaskContext context;
  private final StagePlan stage;
  private final TaskPlan task;
  private final Deque<Receiver> receivers = new ArrayDeque<>();
  private @Nullable RoutedOutput output;
  private @Nullable SourceFeed feed;
  private int partitionsDone;
  private volatile float fraction;
  private volatile Supplier<String> place = () -> "";

  Pipeline(RunningTask running, StagePlan stage, TaskPlan task) {
    this.running = running;
    this.context = running.task();
    this.stage = stage;
    this.task = task;
  }

  void run() throws Exception {
    context.observe(this);
    try {
      open();
      try {
        for (TaskPlan.Partition partition : task.partitions()) {
          pass(partition);
        }
      } catch (Enough e) {
        // Only the step that stores follows a limit which throws, and it holds nothing back.
      }
      finish();
    } catch (DataflowException | IOException e) {
      if (namesPlace(String.valueOf(e.getMessage()))) {
        place = () -> "";
      }
      throw e;
    } finally {
      receivers.forEach(Receiver::close);
      if (feed != null) {
        feed.close();
      }
    }
  }

  /** A place is a file, or a file and a position. A reader's own errors name the file already. */
  private boolean namesPlace(String message) {
    String where = place.get();
    int position = where.lastIndexOf(", ");
    return message.contains(where)
        || (position > 0 && message.startsWith(where.substring(0, position)));
  }

  private void open() throws Exception {
    long share = context.memory().share();
    Routing routing = stage.routing();
    if (routing != null) {
      output =
          new RoutedOutput(
              routing,
              task,
              context.output(stage.output()),
              context.memory(),
              share / 4,
              running.result());
      share -= routing.isForward() ? 0 : share / 4;
    }
    int holders = 0;
    for (Step step : stage.steps()) {
      holders += step.usesMemory() ? 1 : 0;
    }
    running.begin(stage, task, share / Math.max(1, holders));
    Receiver next = new End();
    for (int i = stage.steps().size() - 1; i >= 0; i--) {
      next = stage.steps().get(i).open(new Surroundings(i), next);
      receivers.addFirst(next);
    }
    if (stage.source() != null) {
      feed = new SourceFeed(running, next, stage.badRows(), located -> place = located);
    }
  }

  private void pass(TaskPlan.Partition partition) throws Exception {
    running.enter(partition.index());
    if (output != null) {
      output.start(partition.index());
    }
    for (Iterator<Receiver> lastFirst = receivers.descendingIterator(); lastFirst.hasNext(); ) {
      lastFirst.next().start();
    }
    if (feed == null) {
      receivers.getFirst().acceptStored(new EdgeElements(running, partition.reads()));
    } else {
      Source<Object> source = Erased.cast(stage.source());
      for (Split split : partition.splits()) {
        context.pulse().beat();
        source.read(split, feed);
        place = () -> "";
      }
    }
    for (Receiver receiver : receivers) {
      receiver.end();
    }
    if (output != null) {
      output.end(partition.index());
    }
    fraction = ++partitionsDone / (float) task.partitions().size();
  }

  private void finish() throws Exception {
    for (Receiver receiver : receivers) {
      receiver.finish();
    }
    if (output != null) {
      output.finish();
    }
    if (feed != null) {
      feed.finish();
    }
  }

  @Override
  public float fraction() {
    return fraction;
  }

  @Override
  public String whereabouts() {
    return place.get();
  }

  private final class Surroundings implements StepContext {
    private final int step;

    Surroundings(int step) {
      this.step = step;
    }

    @Override
    public TaskContext task() {
      return context;
    }

    @Override
    public long memory() {
      return running.memory();
    }

    @Override
    public Codec newCodec() {
      return running.newCodec();
    }

    @Override
    public StoredElements side() {
      return new EdgeElements(running, task.partitions().get(partitionsDone).sideReads().get(step));
    }

    @Override
    public RecordTarget output() {
      return requireNonNull(output);
    }
  }

  /** What follows a task's last step. */
  private static final class End extends Receiver {
    @Override
    public void accept(@Nullable Object key, @Nullable Object value) {
      throw new IllegalStateException("The last step of a stage has emitted an element");
    }
  }
}
