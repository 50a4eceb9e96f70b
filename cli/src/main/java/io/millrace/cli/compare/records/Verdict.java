package io.millrace.cli.compare.records;

/** What a comparison comes to. Of several, the last in this order stands for the job. */
public enum Verdict {
  SAME("same"),
  OPEN_ORDER("same but for an order that Hadoop leaves open"),
  UNDECIDED("undecided"),
  NOT_CHECKED("not checked"),
  DIFFERENT("DIFFERENT");

  private final String label;

  Verdict(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
