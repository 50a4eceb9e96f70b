package io.millrace.mapreduce.task;

import java.util.List;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** Opens a map's output at the moment its API would: the shuffle, or else the output format. */
final class MapOutput {
  private final HadoopAttempt attempt;
  private final List<Integer> outputs;
  private @Nullable Emitter opened;

  MapOutput(HadoopAttempt attempt) {
    this.attempt = attempt;
    outputs = attempt.engine.job().graph().outputsOf(attempt.engine.attempt().stage());
  }

  boolean isShuffled() {
    return !outputs.isEmpty();
  }

  Emitter open() throws Exception {
    opened =
        isShuffled()
            ? new ShuffleOutput(attempt, outputs.get(0))
            : FusedOutput.open(attempt, TaskCounter.MAP_OUTPUT_RECORDS);
    return opened;
  }

  void abandon(Throwable failure) {
    if (opened != null) {
      opened.abandon(attempt.context, failure);
    }
  }
}
