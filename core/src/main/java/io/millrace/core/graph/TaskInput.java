package io.millrace.core.graph;

import java.util.List;

/**
 * What sets one task apart from the others of its stage, such as its split.
 *
 * @param hosts the machines that hold the task's data; empty if it runs equally well anywhere
 * @param racks the racks of those machines, where known
 */
public record TaskInput(Payload payload, List<String> hosts, List<String> racks) {
  /** For a task that reads edges only. */
  public static final TaskInput NONE = new TaskInput(Payload.EMPTY, List.of(), List.of());

  public TaskInput {
    hosts = List.copyOf(hosts);
    racks = List.copyOf(racks);
  }
}
