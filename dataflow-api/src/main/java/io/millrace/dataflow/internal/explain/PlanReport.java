package io.millrace.dataflow.internal.explain;

import io.millrace.dataflow.internal.plan.StageNote;
import java.util.List;

/**
 * The stages of one action, as text or as a Graphviz graph.
 *
 * @param omitted the stages of a loop's later rounds, which are not listed
 * @param estimated whether nothing was run, so that sizes are guesses
 */
public record PlanReport(List<StageNote> stages, int omitted, boolean estimated) {
  public static final PlanReport EMPTY = new PlanReport(List.of(), 0, false);

  public String text() {
    StringBuilder text = new StringBuilder();
    for (StageNote stage : stages) {
      text.append(title(stage)).append('\n');
      for (StageNote.Input input : stage.inputs()) {
        text.append("  <- ").append(input.producer()).append(": ");
        text.append(input.description()).append('\n');
      }
      for (String operator : stage.operators()) {
        text.append("  ").append(operator).append('\n');
      }
    }
    return text.append(footnote()).toString();
  }

  public String graphviz() {
    StringBuilder dot = new StringBuilder("digraph plan {\n  node [shape=box];\n");
    dot.append("  label=").append(quoted(footnote())).append(";\n");
    for (StageNote stage : stages) {
      String node = quoted(stage.name());
      String label = title(stage) + "\n" + String.join("\n", stage.operators()) + "\n";
      dot.append("  ").append(node).append(" [label=").append(quoted(label)).append("];\n");
      for (StageNote.Input input : stage.inputs()) {
        dot.append("  ").append(quoted(input.producer())).append(" -> ").append(node);
        dot.append(" [label=").append(quoted(input.description())).append("];\n");
      }
    }
    return dot.append("}\n").toString();
  }

  private String title(StageNote stage) {
    return stage.name()
        + ": "
        + stage.tasks()
        + (stage.tasks() == 1 ? " task" : " tasks")
        + (stage.outcome().isEmpty() ? "" : ", " + stage.outcome());
  }

  private String footnote() {
    if (estimated) {
      return "Planned as if each stage stored as much as it reads, and with one round of each loop."
          + " A run decides from real sizes.\n";
    }
    return omitted == 0 ? "" : omitted + " stages of later rounds are not shown.\n";
  }

  /** Paths are the user's text, and must not end the string or form Graphviz's escapes. */
  private static String quoted(String text) {
    return '"'
        + text.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("&", "&amp;")
            .replace("\n", "\\l")
        + '"';
  }
}
