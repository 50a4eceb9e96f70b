package io.millrace.dataflow;

import io.millrace.dataflow.internal.explain.PlanReport;

/**
 * The stages of an action, their fused operators, and the edges between them with their reasons.
 */
public final class Plan {
  private final PlanReport report;

  Plan(PlanReport report) {
    this.report = report;
  }

  /** In Graphviz's DOT language. */
  public String toGraphviz() {
    return report.graphviz();
  }

  @Override
  public String toString() {
    return report.text();
  }
}
