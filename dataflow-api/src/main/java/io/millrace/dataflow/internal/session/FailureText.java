package io.millrace.dataflow.internal.session;

import io.millrace.core.tracker.TaskStatus;
import io.millrace.dataflow.internal.plan.StageNote;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words the failure of a stage: the cause and the user's frames first, and then the operators. */
final class FailureText {
  private FailureText() {}

  /** Null if none of the stage's tasks has failed for good. */
  static @Nullable String of(StageNote stage, List<TaskStatus> tasks) {
    for (int i = 0; i < tasks.size(); i++) {
      List<String> attempts = tasks.get(i).diagnostics();
      if (tasks.get(i).state() == TaskStatus.State.FAILED && !attempts.isEmpty()) {
        String cause = attempts.get(attempts.size() - 1);
        return cause
            + (cause.contains("\n") ? "\n[" : " [")
            + "task "
            + i
            + " of stage "
            + stage.number()
            + (attempts.size() == 1 ? ", tried once" : ", tried " + attempts.size() + " times")
            + ", which runs "
            + String.join(", ", stage.operators())
            + "]";
      }
    }
    return null;
  }
}
