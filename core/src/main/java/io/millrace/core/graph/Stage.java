package io.millrace.core.graph;

import java.util.List;

/**
 * Tasks that run one program, each on its own input.
 *
 * @param name for messages, such as {@code map}
 * @param program names a {@code TaskProgram}
 * @param tasks one entry a task; may be empty
 */
public record Stage(
    String name, Program program, List<TaskInput> tasks, FailurePolicy failurePolicy) {
  public Stage {
    tasks = List.copyOf(tasks);
  }
}
