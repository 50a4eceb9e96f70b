package io.millrace.dataflow.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a plan says about one stage. It holds nothing of the stage itself. */
public final class StageNote {
  /**
   * An edge into the stage.
   *
   * @param producer the number of another note of the same session
   * @param description its kind and the reason for it
   */
  public record Input(int producer, String description) {}

  private final int number;
  private final int tasks;
  private final List<Input> inputs = new ArrayList<>();
  private final List<String> operators = new ArrayList<>();
  private String outcome = "";

  StageNote(int number, int tasks, Chain chain) {
    this.number = number;
    this.tasks = tasks;
    Stored head = chain.head().stored();
    if (head == null) {
      operators.add(chain.head().label());
    } else {
      addInputs(head, chain.head().label());
    }
    for (Link link : chain.links()) {
      if (link.side() != null) {
        addInputs(link.side().stored(), link.side().edge());
      }
      // One call of the API may make several steps.
      boolean repeats =
          !operators.isEmpty() && operators.get(operators.size() - 1).equals(link.label());
      if (!repeats && !link.label().isEmpty()) {
        operators.add(link.label());
      }
    }
  }

  private void addInputs(Stored stored, String description) {
    String storage = stored.storage().name().toLowerCase(Locale.ROOT);
    for (Launched stage : stored.stages()) {
      inputs.add(new Input(stage.note().number, storage + " " + description));
    }
  }

  public int number() {
    return number;
  }

  public int tasks() {
    return tasks;
  }

  public List<Input> inputs() {
    return inputs;
  }

  public List<String> operators() {
    return operators;
  }

  /** What it has stored, once that is known; otherwise empty. */
  public String outcome() {
    return outcome;
  }

  public void setOutcome(long records, long bytes) {
    outcome = "stored " + records + " records, " + Sizing.describe(bytes);
  }
}
