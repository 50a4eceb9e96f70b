package io.millrace.tasktracker;

import io.millrace.core.task.FatalTaskException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Words a failure for the user: where, the root cause, and the stack frames that are theirs. */
final class Diagnostics {
  private static final int MAX_FRAMES = 40;
  private static final List<String> ENGINE_PACKAGES =
      List.of(
          "io.millrace.core.",
          "io.millrace.hdfsio.",
          "io.millrace.tasktracker.",
          "io.millrace.dataflow.internal.",
          "io.millrace.mapreduce.task.");

  private Diagnostics() {}

  /**
   * Never throws, though an exception's methods are the user's code: the attempt must end.
   *
   * @param evidence lines that go before the stack, each after a line break
   */
  static String describe(String whereabouts, Throwable failure, String evidence) {
    try {
      return inFull(whereabouts, failure, evidence);
    } catch (RuntimeException | Error e) {
      return whereabouts
          + ": "
          + failure.getClass().getName()
          + ", which threw "
          + e.getClass().getName()
          + " when asked for its details";
    }
  }

  private static String inFull(String whereabouts, Throwable failure, String evidence) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    Throwable root = chain.get(chain.size() - 1);
    StringBuilder text = new StringBuilder(whereabouts.isEmpty() ? "" : whereabouts + ": ");
    if (failure instanceof FatalTaskException && failure.getCause() == null) {
      return text.append(failure.getMessage()).append(evidence).toString();
    }
    text.append(failure);
    if (root != failure && !text.toString().contains(String.valueOf(root.getMessage()))) {
      text.append(" (").append(root).append(')');
    }
    text.append(evidence);
    List<StackTraceElement> shown = List.of();
    for (Throwable link : chain) {
      if (link != failure) {
        text.append("\nCaused by: ").append(link);
      }
      List<StackTraceElement> frames = telling(link);
      for (StackTraceElement frame : frames) {
        if (!shown.contains(frame)) {
          text.append("\n\tat ").append(frame);
        }
      }
      shown = frames;
    }
    return text.toString();
  }

  /** Leaves out the engine's frames, unless it is the engine that seems to be at fault. */
  private static List<StackTraceElement> telling(Throwable failure) {
    StackTraceElement[] trace = failure.getStackTrace();
    boolean engineFault =
        failure instanceof RuntimeException && trace.length > 0 && isEngine(trace[0]);
    List<StackTraceElement> frames = new ArrayList<>();
    for (StackTraceElement frame : trace) {
      if (frames.size() == MAX_FRAMES || frame.getClassName().equals(Attempt.class.getName())) {
        break;
      }
      if (engineFault || !isEngine(frame)) {
        frames.add(frame);
      }
    }
    return frames;
  }

  private static boolean isEngine(StackTraceElement frame) {
    return ENGINE_PACKAGES.stream().anyMatch(frame.getClassName()::startsWith);
  }
}
