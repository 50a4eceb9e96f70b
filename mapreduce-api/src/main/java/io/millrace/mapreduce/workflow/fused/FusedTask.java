package io.millrace.mapreduce.workflow.fused;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskMemory;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.task.TaskProgram;
import io.millrace.core.tracker.Counter;
import io.millrace.mapreduce.task.HadoopIds;
import io.millrace.mapreduce.task.MapProgram;
import io.millrace.mapreduce.task.ReduceProgram;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a task of several halves. Each has a thread, and with it thread-locals, file
 * systems and statistics, of its own; they take turns, so that the task still needs one slot.
 */
final class FusedTask implements TaskObserver {
  final TaskContext engine;

  private final Half first;
  private final List<HalfContext> halves = new CopyOnWriteArrayList<>();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile @Nullable HalfContext culprit;

  FusedTask(TaskContext engine, Half first) {
    this.engine = engine;
    this.first = first;
  }

  void run() throws Exception {
    run(first.stage() == HadoopIds.MAP_STAGE ? new MapProgram() : new ReduceProgram());
  }

  /** Runs the first half on this thread. It starts its successors when it opens its output. */
  void run(TaskProgram program) throws Exception {
    HalfContext context = open(first, null);
    engine.observe(this);
    try {
      context.run(program);
    } catch (Throwable failure) {
      fail(context, failure);
      throw failure;
    } finally {
      for (int i = 0; i < threads.size(); i++) {
        if (engine.pulse().isStopped()) {
          threads.get(i).interrupt();
        }
        Uninterruptibles.joinUninterruptibly(threads.get(i));
      }
    }
  }

  /** Starts a mapper, and returns when it asks for its first record. */
  Link start(Half mapper, JobConf producer) throws IOException {
    Handover handover = new Handover(engine.pulse());
    Link link =
        switch (mapper.intake()) {
          case RECORDS -> new RecordLink(handover, producer, false);
          case RECORDS_UNCHANGED -> new RecordLink(handover, producer, true);
          case LINES -> new LineLink(handover, producer, false);
          case KEYED_LINES -> new LineLink(handover, producer, true);
          case OWN -> throw new IllegalArgumentException(mapper.job().name() + " is not fed");
        };
    HalfContext context = open(mapper, link);
    link.onFailure(failure -> fail(context, failure));
    Runnable life =
        () -> {
          try {
            context.run(new MapProgram());
          } catch (Throwable failure) {
            fail(context, failure);
          } finally {
            handover.leave();
          }
        };
    Thread thread = new Thread(life, "millrace " + context.attempt());
    threads.add(thread);
    thread.start();
    handover.awaitMapper();
    return link;
  }

  private HalfContext open(Half half, @Nullable Link feed) throws IOException {
    TaskMemory memory = new MemoryPart(engine.memory(), first.count(), feed == null);
    HalfContext context = new HalfContext(this, half, halves.size(), memory, feed);
    halves.add(context);
    return context;
  }

  /** The first failure is the attempt's, whatever the other halves' code makes of being stopped. */
  private synchronized void fail(HalfContext half, Throwable failure) {
    if (!threads.isEmpty() && !engine.pulse().isStopped()) {
      culprit = half;
      engine.pulse().stop(failure);
    }
  }

  @Override
  public float fraction() {
    return halves.get(0).observer().fraction();
  }

  @Override
  public String status() {
    return halves.get(0).observer().status();
  }

  @Override
  public List<Counter> counters() {
    List<Counter> all = new ArrayList<>();
    for (HalfContext half : halves) {
      for (Counter counter : half.observer().counters()) {
        all.add(half.member().mark(counter));
      }
    }
    return Counter.sum(List.of(all));
  }

  @Override
  public String whereabouts() {
    HalfContext known = culprit;
    HalfContext half = known != null ? known : halves.get(0);
    return "In job \"" + half.member().name() + "\", " + half.observer().whereabouts();
  }
}
