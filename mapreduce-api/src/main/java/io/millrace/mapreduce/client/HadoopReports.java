package io.millrace.mapreduce.client;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobStatus.StageStatus;
import io.millrace.core.tracker.TaskStatus;
import io.millrace.mapreduce.task.HadoopIds;
import java.util.List;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.counters.CounterGroupFactory;

/** The jobtracker's answers in Hadoop's classes. */
final class HadoopReports {
  private HadoopReports() {}

  static Counters counters(List<Counter> list) {
    Counters counters = new Counters();
    for (Counter counter : list) {
      CounterGroup group = counters.getGroup(counter.group());
      if (CounterGroupFactory.isFrameworkGroup(counter.group())) {
        group.findCounter(counter.name()).setValue(counter.value());
      } else {
        group.setDisplayName(counter.groupLabel());
        group.addCounter(counter.name(), counter.label(), counter.value());
      }
    }
    return counters;
  }

  /** Adds the counters that YARN's application master keeps, leaving out those at zero. */
  static void addJobCounters(Counters counters, JobStatus job) {
    if (job.stages().isEmpty()) {
      return;
    }
    StageStatus maps = job.stages().get(HadoopIds.MAP_STAGE);
    add(counters, JobCounter.TOTAL_LAUNCHED_MAPS, maps.launched());
    add(counters, JobCounter.NUM_FAILED_MAPS, maps.failed());
    add(counters, JobCounter.NUM_KILLED_MAPS, maps.killed());
    add(counters, JobCounter.DATA_LOCAL_MAPS, maps.hostLocal());
    add(counters, JobCounter.RACK_LOCAL_MAPS, maps.rackLocal());
    add(
        counters,
        JobCounter.OTHER_LOCAL_MAPS,
        maps.launched() - maps.hostLocal() - maps.rackLocal());
    add(counters, JobCounter.MILLIS_MAPS, maps.slotMillis());
    if (job.stages().size() > HadoopIds.REDUCE_STAGE) {
      StageStatus reduces = job.stages().get(HadoopIds.REDUCE_STAGE);
      add(counters, JobCounter.TOTAL_LAUNCHED_REDUCES, reduces.launched());
      add(counters, JobCounter.NUM_FAILED_REDUCES, reduces.failed());
      add(counters, JobCounter.NUM_KILLED_REDUCES, reduces.killed());
      add(counters, JobCounter.MILLIS_REDUCES, reduces.slotMillis());
    }
  }

  static TaskReport task(TaskID id, TaskStatus task) {
    TIPStatus state =
        task.state() == TaskStatus.State.SUCCEEDED
            ? TIPStatus.COMPLETE
            : TIPStatus.valueOf(task.state().name());
    return new AttributedReport(id, task, state);
  }

  static TaskCompletionEvent event(int number, AttemptOutcome outcome, boolean failedItsTask) {
    return new TimedEvent(number, outcome, failedItsTask);
  }

  private static void add(Counters counters, JobCounter counter, long value) {
    if (value > 0) {
      counters.findCounter(counter).setValue(value);
    }
  }

  /** A subclass, because Hadoop's setter of the run time is protected. */
  private static final class TimedEvent extends TaskCompletionEvent {
    TimedEvent(int number, AttemptOutcome outcome, boolean failedItsTask) {
      super(
          number,
          HadoopIds.toHadoop(outcome.attempt()),
          outcome.attempt().task(),
          outcome.attempt().stage() == HadoopIds.MAP_STAGE,
          failedItsTask ? Status.TIPFAILED : Status.valueOf(outcome.result().name()),
          outcome.host());
      setTaskRunTime((int) outcome.runMillis());
    }
  }

  /** A subclass, because Hadoop's setters of the attempts are protected. */
  private static final class AttributedReport extends TaskReport {
    AttributedReport(TaskID id, TaskStatus task, TIPStatus state) {
      super(
          org.apache.hadoop.mapred.TaskID.downgrade(id),
          task.progress(),
          task.status(),
          task.diagnostics().toArray(new String[0]),
          state,
          task.startMillis(),
          task.finishMillis(),
          counters(task.counters()));
      if (task.attempt() != null && state == TIPStatus.COMPLETE) {
        setSuccessfulAttemptId(HadoopIds.toHadoop(task.attempt()));
      } else if (task.attempt() != null) {
        setRunningTaskAttemptIds(List.of(HadoopIds.toHadoop(task.attempt())));
      }
    }
  }
}
