package io.millrace.mapreduce.task;

import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskObserver;
import io.millrace.core.tracker.Counter;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.StatusReporter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.counters.CounterGroupFactory;
import org.jspecify.annotations.Nullable;

/** Takes progress, status and counters from code of either API, and shows them to the engine. */
final class AttemptReporter extends StatusReporter implements Reporter, TaskObserver {
  private final TaskAttemptID id;
  private final Pulse pulse;
  private final int maxStatusLength;
  private final Counters counters = new Counters();
  private volatile String status = "";
  private volatile Phase phase = new Phase(null, 0, 0);
  private @Nullable InputSplit split;

  /** The attempt is at {@code start}, plus {@code weight} times the input's fraction. */
  private record Phase(@Nullable InputProgress input, float start, float weight) {}

  AttemptReporter(TaskAttemptID id, Pulse pulse, org.apache.hadoop.conf.Configuration conf) {
    this.id = id;
    this.pulse = pulse;
    maxStatusLength =
        conf.getInt(
            MRConfig.PROGRESS_STATUS_LEN_LIMIT_KEY, MRConfig.PROGRESS_STATUS_LEN_LIMIT_DEFAULT);
  }

  Counters hadoopCounters() {
    return counters;
  }

  Tally tally(TaskCounter counter) {
    return new Tally(counters.findCounter(counter));
  }

  void follow(InputProgress input, float start, float weight) {
    phase = new Phase(input, start, weight);
  }

  void setInputSplit(InputSplit split) {
    this.split = split;
  }

  @Override
  public InputSplit getInputSplit() {
    if (split == null) {
      throw new UnsupportedOperationException("Input only available on map");
    }
    return split;
  }

  @Override
  public void progress() {
    pulse.touch();
  }

  @Override
  public float getProgress() {
    Phase now = phase;
    return now.input == null ? 0 : now.start + now.weight * now.input.exactFraction();
  }

  @Override
  public void setStatus(String text) {
    status = text.length() > maxStatusLength ? text.substring(0, maxStatusLength) : text;
    progress();
  }

  @Override
  @SuppressWarnings("NullAway") // Hadoop answers a null name with null.
  public Counters.Counter getCounter(@Nullable Enum<?> name) {
    return name == null ? null : counters.findCounter(name);
  }

  @Override
  public Counters.Counter getCounter(String group, String name) {
    return counters.findCounter(group, name);
  }

  @Override
  public void incrCounter(Enum<?> key, long amount) {
    counters.incrCounter(key, amount);
    progress();
  }

  @Override
  public void incrCounter(String group, String counter, long amount) {
    counters.incrCounter(group, counter, amount);
    progress();
  }

  @Override
  public float fraction() {
    Phase now = phase;
    return now.input == null ? 0 : now.start + now.weight * now.input.lastFraction();
  }

  @Override
  public String status() {
    return status;
  }

  @Override
  public List<Counter> counters() {
    List<Counter> list = new ArrayList<>();
    for (Counters.Group group : counters) {
      // Looking up a framework counter's label is slow, and the client knows it anyway.
      boolean labelled = !CounterGroupFactory.isFrameworkGroup(group.getName());
      for (Counters.Counter counter : group) {
        list.add(
            new Counter(
                group.getName(),
                labelled ? group.getDisplayName() : "",
                counter.getName(),
                labelled ? counter.getDisplayName() : "",
                counter.getValue()));
      }
    }
    return list;
  }

  @Override
  public String whereabouts() {
    InputProgress input = phase.input;
    return id + " failed" + (input == null ? "" : " " + input.place());
  }
}
