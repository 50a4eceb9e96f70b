package io.millrace.mapreduce.task;

import io.millrace.core.task.TaskContext;
import io.millrace.core.task.TaskProgram;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.TaskCounter;

/** The map stage. A task's payload is its split, behind its {@link InputVersions}. */
public final class MapProgram implements TaskProgram {
  /** Hadoop leaves the last third of a map's progress to its sort. */
  private static final float READING_WEIGHT = 0.667f;

  @Override
  public void run(TaskContext context) throws Exception {
    HadoopAttempt.of(context).run(MapProgram::map);
  }

  private static void map(HadoopAttempt attempt) throws Exception {
    Feed feed = attempt.fusion().feed();
    Object split = feed != null ? feed : readSplit(attempt);
    SplitProgress progress = new SplitProgress(attempt, split);
    MapOutput output = new MapOutput(attempt);
    attempt.reporter.follow(progress, 0, output.isShuffled() ? READING_WEIGHT : 1);
    try {
      if (feed != null && feed.skipsMapper()) {
        passThrough(attempt, feed, output.open());
      } else if (attempt.usesNewApi()) {
        NewApiMap.run(attempt, (InputSplit) split, progress, output::open);
      } else {
        OldApiMap.run(attempt, (org.apache.hadoop.mapred.InputSplit) split, progress, output::open);
      }
    } catch (Throwable failure) {
      output.abandon(failure);
      throw failure;
    }
  }

  private static void passThrough(HadoopAttempt attempt, Feed feed, Emitter output)
      throws IOException, InterruptedException {
    Tally records = attempt.reporter.tally(TaskCounter.MAP_INPUT_RECORDS);
    feed.divertTo(
        (key, value) -> {
          records.add(1);
          output.collect(key, value);
        },
        attempt.conf);
    output.close(attempt.context);
  }

  private static Object readSplit(HadoopAttempt attempt)
      throws IOException, ClassNotFoundException {
    DataInputStream in = attempt.engine.taskPayload().open();
    InputVersions.check(in, attempt);
    attempt.reporter.incrCounter(TaskCounter.SPLIT_RAW_BYTES, in.available());
    return readSplit(attempt, in);
  }

  static Object readSplit(HadoopAttempt attempt, DataInputStream in)
      throws IOException, ClassNotFoundException {
    Class<?> type = attempt.conf.getClassByName(Text.readString(in));
    return attempt.serializations().read(type, in);
  }
}
