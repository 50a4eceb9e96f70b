package io.millrace.mapreduce.workflow;

import io.millrace.mapreduce.workflow.fused.Half;
import java.io.IOException;

/** A plan in words. */
final class Explanation {
  private Explanation() {}

  static String of(Plan plan) throws IOException {
    StringBuilder text = new StringBuilder();
    text.append(count(plan.jobs.size(), "job")).append(" in ");
    text.append(count(plan.pieces.size(), "stage graph")).append('\n');
    for (int i = 0; i < plan.pieces.size(); i++) {
      text.append("Graph ").append(i + 1).append('\n');
      for (WorkflowJob job : plan.pieces.get(i)) {
        text.append("  Job ").append(job).append('\n');
        for (JobInput input : job.inputs) {
          if (job.incoming.stream().noneMatch(link -> input.equals(link.input))) {
            text.append("    reads ").append(input.path()).append('\n');
          }
        }
        for (Dependency dependency : job.incoming) {
          text.append("    ").append(describe(dependency)).append('\n');
        }
        if (job.output != null) {
          text.append(job.writesOutput() ? "    writes " : "    does not write ")
              .append(job.output);
          text.append(job.kept ? " (kept)\n" : "\n");
        }
      }
    }
    return text.toString();
  }

  private static String describe(Dependency dependency) throws IOException {
    WorkflowJob producer = dependency.producer;
    if (!dependency.isFused()) {
      return (dependency.input != null ? "materialized from " : "waits for ")
          + producer
          + ": "
          + dependency.obstacle;
    }
    String side = producer.isMapOnly() ? "maps" : "reduces";
    return "fused with "
        + producer
        + (Formats.intake(dependency) == Half.Intake.RECORDS_UNCHANGED
            ? ": the identity mapper vanishes, and that job's " + side + " feed the shuffle"
            : ": the mapper runs inside that job's " + side);
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
