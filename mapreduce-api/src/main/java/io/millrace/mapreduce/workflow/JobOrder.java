package io.millrace.mapreduce.workflow;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSet;
import io.millrace.tasktracker.isolation.TaskCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Finds which jobs depend on which, from their paths, caches, settings and code. */
final class JobOrder {
  /** Settings that hold paths or names for reasons that are looked at on their own. */
  private static final Set<String> OTHER_KEYS =
      ImmutableSet.<String>builder()
          .addAll(JobInput.KEYS)
          .add(FileOutputFormat.OUTDIR, "mapred.input.dir", "mapred.output.dir")
          .add(MRJobConfig.JOB_NAME, "mapred.job.name")
          .build();

  private final List<WorkflowJob> jobs;

  private JobOrder(List<WorkflowJob> jobs) {
    this.jobs = jobs;
  }

  /** Connects the jobs, and returns them with every producer before its consumers. */
  static List<WorkflowJob> connect(List<WorkflowJob> jobs) throws IOException {
    JobOrder order = new JobOrder(jobs);
    for (WorkflowJob consumer : jobs) {
      for (WorkflowJob producer : jobs) {
        if (producer.output != null) {
          addCertain(producer, producer.output, consumer);
        }
      }
    }
    for (WorkflowJob consumer : jobs) {
      order.addDeclared(consumer);
    }
    var unused = order.sorted();
    for (WorkflowJob consumer : jobs) {
      order.addPossible(consumer);
    }
    return order.sorted();
  }

  private static void addCertain(WorkflowJob producer, Path directory, WorkflowJob consumer)
      throws IOException {
    boolean same = producer.equals(consumer);
    for (JobInput input : consumer.inputs) {
      if (PathPatterns.isAllOf(input.path(), directory)) {
        Dependency.addInput(producer, consumer, input);
      } else if (!same && PathPatterns.reachesInto(input.path(), directory)) {
        Dependency.addWait(producer, consumer, consumer + " picks its files by " + input.path());
      }
    }
    for (Path cached : consumer.cached()) {
      if (PathPatterns.reachesInto(cached, directory)) {
        Dependency.addWait(producer, consumer, consumer + " has " + cached + " in its cache");
      }
    }
    if (!same && directory.equals(consumer.output)) {
      throw new InvalidJobConfException(
          "The jobs " + consumer + " and " + producer + " both write " + directory);
    }
    if (!same && consumer.output != null && PathPatterns.reachesInto(consumer.output, directory)) {
      Dependency.addWait(producer, consumer, consumer + " writes inside that directory");
    }
  }

  @SuppressWarnings("ReferenceEquality") // The configuration object stands for its job.
  private void addDeclared(WorkflowJob consumer) throws IOException {
    for (Configuration declared : consumer.definition.declaredEarlier()) {
      WorkflowJob producer =
          jobs.stream().filter(job -> job.definition.conf() == declared).findFirst().orElse(null);
      if (producer == null) {
        throw new InvalidJobConfException(
            "The job "
                + consumer
                + " depends on \""
                + declared.get(MRJobConfig.JOB_NAME, "")
                + "\", which is not in the workflow");
      }
      if (!consumer.ancestors().contains(producer)) {
        Dependency.addWait(producer, consumer, "their JobControl declares this order");
      }
    }
  }

  /**
   * Jobs often share settings, so a mention proves no need. It counts where the directory would be
   * there if the jobs ran one by one: its job was added earlier or has to run earlier.
   */
  private void addPossible(WorkflowJob consumer) throws IOException {
    Set<WorkflowJob> ancestors = consumer.ancestors();
    // With a cache, that is what it is taken to open.
    String opener = consumer.cached().isEmpty() ? consumer.findUse(FusionRules.OPENS_FILES) : null;
    boolean addedEarlier = true;
    for (WorkflowJob producer : jobs) {
      addedEarlier &= !producer.equals(consumer);
      boolean needed = ancestors.contains(producer);
      if (producer.output == null || !(needed || addedEarlier)) {
        continue;
      }
      String reason = mention(consumer, producer.output);
      if (reason == null && needed && opener != null) {
        reason = opener + ", and so may read that directory itself";
      }
      if (reason != null && !producer.ancestors().contains(consumer)) {
        Dependency.addWait(producer, consumer, reason);
      }
    }
  }

  private static @Nullable String mention(WorkflowJob job, Path directory) throws IOException {
    for (JobInput input : job.inputs) {
      if (PathPatterns.surrounds(input.path(), directory)) {
        return job + " reads " + input.path() + ", in which that directory lies";
      }
    }
    for (var setting : job.code().isEmpty() ? job.conf : job.code().get(0).settings()) {
      String key = setting.getKey();
      if (!OTHER_KEYS.contains(key) && PathPatterns.mentions(setting.getValue(), directory)) {
        return job + " names that directory in its setting " + key;
      }
    }
    for (TaskCode code : job.code()) {
      String use =
          code.findString(text -> text.contains("/") && PathPatterns.mentions(text, directory));
      if (use != null) {
        return job + " names that directory in its code";
      }
    }
    return null;
  }

  private List<WorkflowJob> sorted() throws IOException {
    Set<WorkflowJob> done = new LinkedHashSet<>();
    for (WorkflowJob job : jobs) {
      visit(job, new ArrayList<>(), done);
    }
    return List.copyOf(done);
  }

  private static void visit(WorkflowJob job, List<WorkflowJob> path, Set<WorkflowJob> done)
      throws IOException {
    if (done.contains(job)) {
      return;
    }
    int start = path.indexOf(job);
    path.add(job);
    if (start >= 0) {
      throw new InvalidJobConfException(
          "The jobs form a cycle: " + Joiner.on(" needs ").join(path.subList(start, path.size())));
    }
    for (Dependency dependency : job.incoming) {
      visit(dependency.producer, path, done);
    }
    path.remove(path.size() - 1);
    done.add(job);
  }
}
