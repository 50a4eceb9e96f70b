package io.millrace.dataflow.internal.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a plan says about one stage. It holds nothing of the stage itself. */
public final class StageNote {
  /**
   * An edge into the stage.
   *
   * @param producer the name of the stage that it comes from
   * @param description its kind and the reason for it
   */
  public record Input(String producer, String description) {}

  private final StageNumbers numbers;
  private final int number;
  private final int tasks;
  private final List<Input> inputs = new ArrayList<>();
  private final List<String> operators = new ArrayList<>();
  private String outcome = "";

  StageNote(StageNumbers numbers, int tasks, Chain chain) {
    this.numbers = numbers;
    number = numbers.next();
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
      inputs.add(new Input(nameOf(stage.note()), storage + " " + description));
    }
  }

  /** A cache outlives the action that has numbered its stages. */
  private String nameOf(StageNote producer) {
    if (producer.numbers == numbers) {
      return producer.name();
    }
    List<String> steps = producer.operators;
    return producer.name()
        + " of an earlier action"
        + (steps.isEmpty() ? "" : " (" + steps.get(steps.size() - 1) + ")");
  }

  public String name() {
    return "Stage " + number;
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
