package io.millrace.dataflow.internal.plan;

/** Numbers the stages of one action from 0, with those of the actions nested in it. */
public final class StageNumbers {
  private int count;

  /** How many numbers have been given out. */
  public int count() {
    return count;
  }

  int next() {
    return count++;
  }
}
