package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.DataflowException;
import java.util.ArrayDeque;

/** A value cannot be written. Gathers the path to the value on its way out of the codec. */
final class Unwritable extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int STEPS_SHOWN = 12;

  private final Class<?> type;
  private final String reason;
  private final ArrayDeque<String> path = new ArrayDeque<>();

  Unwritable(Class<?> type, String reason) {
    super(reason);
    this.type = type;
    this.reason = reason;
  }

  /** Notes the step, such as ".name" or "[2]", that leads to the path known so far. */
  Unwritable within(String step) {
    path.addFirst(step);
    return this;
  }

  DataflowException explain(Class<?> root) {
    StringBuilder message = new StringBuilder("Cannot store ").append(type.getTypeName());
    if (!path.isEmpty()) {
      message.append(" at ").append(shortName(root));
      for (int shown = 0; shown < STEPS_SHOWN && !path.isEmpty(); shown++) {
        message.append(path.removeFirst());
      }
      message.append(path.isEmpty() ? "" : "...");
    }
    return new DataflowException(message.append(": ").append(reason).toString(), getCause());
  }

  private static String shortName(Class<?> type) {
    return Container.isContainer(type) ? "collection" : type.getSimpleName();
  }
}
