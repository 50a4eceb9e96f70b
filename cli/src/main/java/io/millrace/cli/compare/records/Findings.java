package io.millrace.cli.compare.records;

import java.util.ArrayList;
import java.util.List;

/** Lines for the report, and the gravest verdict among them. */
public final class Findings {
  private final List<String> lines = new ArrayList<>();
  private Verdict verdict = Verdict.SAME;

  public Findings add(Verdict finding, String line) {
    verdict = finding.compareTo(verdict) > 0 ? finding : verdict;
    lines.add(line);
    return this;
  }

  public Verdict verdict() {
    return verdict;
  }

  public List<String> lines() {
    return List.copyOf(lines);
  }
}
