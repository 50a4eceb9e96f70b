package io.millrace.dataflow.internal.session;

import io.millrace.cluster.Cluster;
import io.millrace.core.graph.Storage;
import io.millrace.core.settings.Settings;
import io.millrace.dataflow.internal.explain.PlanReport;
import io.millrace.dataflow.internal.plan.Action;
import io.millrace.dataflow.internal.plan.Draft;
import io.millrace.dataflow.internal.plan.Held;
import io.millrace.dataflow.internal.plan.Launched;
import io.millrace.dataflow.internal.plan.RejectLog;
import io.millrace.dataflow.internal.plan.Sizing;
import io.millrace.dataflow.internal.plan.StageNote;
import io.millrace.dataflow.internal.plan.StageNumbers;
import io.millrace.dataflow.internal.plan.Stored;
import io.millrace.dataflow.internal.run.BadRows;
import io.millrace.dataflow.internal.ship.Parcel;
import io.millrace.dataflow.io.BadRow;
import io.millrace.dataflow.io.Sink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One action: the stages that it launches, and the writes that it commits when all is done. */
public final class RunningAction implements Action {
  private final Session session;
  private final @Nullable RunningAction outer;
  private final boolean pretending;
  private final List<Launched> launched = new ArrayList<>();
  private final List<OpenWrite<?>> writes = new ArrayList<>();
  private final List<Integer> guards = new ArrayList<>();
  private final List<StageNote> notes;
  private final StageNumbers stageNumbers;
  private @Nullable Held pretendedHeld;
  private @Nullable Sizing sizing;
  private @Nullable GrowingJob job;
  private int omittedStages;

  RunningAction(Session session, @Nullable RunningAction outer, boolean pretending) {
    this.session = session;
    this.outer = outer;
    this.pretending = pretending;
    notes = outer == null || pretending ? new ArrayList<>() : outer.notes;
    stageNumbers = outer == null || pretending ? new StageNumbers() : outer.stageNumbers;
  }

  @Override
  public Configuration configuration() {
    return session.configuration();
  }

  @Override
  public Sizing sizing() throws IOException {
    if (sizing == null) {
      Configuration conf = configuration();
      Cluster cluster = Cluster.of(conf);
      long taskBytes = conf.getLongBytes(FileInputFormat.SPLIT_MAXSIZE, Sizing.DEFAULT_TASK_BYTES);
      sizing = new Sizing(cluster.slots(conf), cluster.slotMemory(conf), Math.max(1, taskBytes));
    }
    return sizing;
  }

  @Override
  public Storage storage() {
    return Settings.MODE.get(configuration());
  }

  @Override
  public Held held() {
    if (pretending && pretendedHeld == null) {
      pretendedHeld = session.held().copy();
    }
    return pretendedHeld != null ? pretendedHeld : session.held();
  }

  @Override
  public boolean isPretending() {
    return pretending;
  }

  @Override
  public StageNumbers stageNumbers() {
    return stageNumbers;
  }

  @Override
  public Launched launch(Draft stage) throws IOException {
    notes.add(stage.note());
    if (pretending) {
      return new Forecast(stage);
    }
    Launched started = job().launch(stage);
    launched.removeIf(Launched::isReleased);
    launched.add(started);
    for (OpenWrite<?> write : writes) {
      if (stage.badRows() != null && stage.badRows().writing() == write.writing()) {
        write.addWriter(started);
      }
    }
    return started;
  }

  @Override
  public BadRows prepare(RejectLog rejects) throws IOException {
    if (pretending || isWriting(rejects)) {
      return new BadRows(null);
    }
    OpenWrite<BadRow> write = open(rejects.sink(), rejects);
    begin(write);
    return new BadRows(write.writing());
  }

  private boolean isWriting(RejectLog rejects) {
    for (OpenWrite<?> write : writes) {
      if (write.rejects() == rejects) {
        return true;
      }
    }
    return outer != null && outer.isWriting(rejects);
  }

  @Override
  public void omitNotesFrom(int firstStage) {
    int before = notes.size();
    notes.removeIf(note -> note.number() >= firstStage);
    reporter().omittedStages += before - notes.size();
  }

  /** The action in whose report this one's stages appear. */
  private RunningAction reporter() {
    return outer == null || pretending ? this : outer.reporter();
  }

  /** Checks a sink, and keeps other jobs out of its directories until the action ends. */
  <T> OpenWrite<T> open(Sink<T> sink, @Nullable RejectLog rejects) throws IOException {
    OpenWrite<T> write = new OpenWrite<>(sink, rejects, configuration());
    write.checkApartFrom(claimed());
    writes.add(write);
    job().claim(claimed());
    return write;
  }

  void begin(OpenWrite<?> write) throws IOException {
    guards.add(job().guard(write.writing()));
    write.setUp();
  }

  private List<String> claimed() {
    List<String> directories = outer == null ? new ArrayList<>() : outer.claimed();
    for (OpenWrite<?> write : writes) {
      directories.addAll(write.directories());
    }
    return directories;
  }

  void awaitTogether(List<Launched> stages) throws IOException {
    if (job != null) {
      job.awaitTogether(stages);
    }
  }

  Parcel.Depot depot() throws IOException {
    return job().depot();
  }

  private GrowingJob job() throws IOException {
    if (job == null) {
      job = session.job();
    }
    return job;
  }

  PlanReport report() {
    return new PlanReport(List.copyOf(notes), omittedStages, pretending);
  }

  void commit() throws IOException {
    awaitTogether(launched);
    // From here on the job's abort leaves the writes alone, so it cannot cut across a commit.
    releaseStages();
    for (OpenWrite<?> write : writes) {
      write.commit();
    }
    releaseDirectories();
  }

  /** Never throws, so that the failure which led here is the one that the user sees. */
  void abort() {
    try {
      if (job != null) {
        job.stopUnlessIdle();
        releaseStages();
      }
    } catch (IOException | RuntimeException e) {
      warn(e);
    }
    for (OpenWrite<?> write : writes) {
      try {
        write.abort();
      } catch (IOException | RuntimeException e) {
        warn(e);
      }
    }
    try {
      releaseDirectories();
    } catch (IOException e) {
      warn(e);
    }
  }

  private void releaseStages() throws IOException {
    Set<Launched> kept = new HashSet<>();
    for (Stored stored : session.held().all()) {
      kept.addAll(stored.stages());
    }
    for (Launched stage : launched) {
      if (!kept.contains(stage)) {
        stage.release();
      } else if (outer != null) {
        outer.launched.add(stage);
      }
    }
    launched.clear();
    if (job != null) {
      job.release(guards);
      guards.clear();
    }
  }

  private void releaseDirectories() throws IOException {
    if (job != null && !writes.isEmpty()) {
      writes.clear();
      job.claim(claimed());
    }
  }

  private static void warn(Exception e) {
    LoggerFactory.getLogger(RunningAction.class)
        .warn("Cannot clean up after a failed action: {}", e.toString());
  }
}
