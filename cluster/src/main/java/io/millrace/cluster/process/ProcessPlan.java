package io.millrace.cluster.process;

import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.AttemptId;
import io.millrace.tasktracker.LocalResources;
import io.millrace.tasktracker.isolation.ProcessNeeds;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;

/** How many processes a job gets, how long each may serve, and where that leaves its pages. */
final class ProcessPlan {
  /** The job as the jobtracker is to run it. */
  final JobSpec job;

  final List<Path> classPath;
  final boolean flatClassPath;
  final int slots;

  /** Whether a daemon runs the job, whose pages then lie in files that all daemons see. */
  final boolean onDaemon;

  /** Whether pages lie in the workers, so that a slot lasts only as long as its process. */
  final boolean pipelines;

  /** Whether the committer may expect, as on YARN, that one JVM sets up the job and ends it. */
  final boolean ownCommitter;

  private final boolean singleUse;
  private final TaskJvm mapJvm;
  private final TaskJvm reduceJvm;

  /** Fetches the job's resources into its directory, to see what they hold. */
  ProcessPlan(JobSpec submitted, Configuration conf, Path directory) throws IOException {
    Path resources = directory.resolve(WorkerMain.RESOURCES);
    classPath = new LocalResources(submitted.environment(), conf, resources).classPath();
    flatClassPath = ProcessNeeds.needsFlatClassPath(conf, classPath);
    // The pages of a growing job may lie in any worker, so its processes have to last.
    boolean growing = submitted.growing();
    singleUse = !growing && flatClassPath && mayChangeJvm(conf, classPath);
    ownCommitter = !growing && namesOwnCommitter(conf);
    mapJvm = TaskJvm.of(conf, true);
    reduceJvm = TaskJvm.of(conf, false);

    boolean processesLast =
        !singleUse
            && mapJvm.serves(reduceJvm)
            && !mapJvm.options().contains(TaskJvm.TASK_ID)
            && !submitted.graph().edges().isEmpty();
    onDaemon = submitted.environment().isolation() == Isolation.CHILD_PROCESS;
    pipelines =
        !onDaemon
            && (growing
                || (processesLast
                    && Settings.MODE.get(conf) == Storage.PIPELINED
                    && (conf.get(Settings.MODE.key()) != null
                        || survivesLostPages(submitted.graph()))));
    boolean asSubmitted = onDaemon || pipelines || Settings.MODE.get(conf) == Storage.MATERIALIZED;
    job = asSubmitted ? submitted : withPagesIn(directory.resolve("exchange"), submitted);

    int widest = growing ? Integer.MAX_VALUE : 1;
    for (Stage stage : job.graph().stages()) {
      widest = Math.max(widest, stage.tasks().size());
    }
    slots = Math.min(widest, Math.min(Settings.SLOTS.get(conf), job.maxRunningAttempts()));
  }

  /** What an attempt's process must be like. The job's own steps run in one that suits its maps. */
  TaskJvm jvm(AttemptId attempt) {
    if (job.growing()) {
      return mapJvm.forAttempt(job.id());
    }
    boolean reduces =
        !attempt.isLifecycle()
            && job.graph().stages().get(attempt.stage()).name().startsWith("reduce");
    TaskJvm jvm = reduces ? reduceJvm : mapJvm;
    if (!jvm.options().contains(TaskJvm.TASK_ID)) {
      return jvm;
    }
    TaskID task =
        new TaskID(
            JobID.forName(job.id()), reduces ? TaskType.REDUCE : TaskType.MAP, attempt.task());
    return jvm.forAttempt(new TaskAttemptID(task, attempt.number()).toString());
  }

  /** The time without progress that fails a lifecycle step or a static job's attempt, or 0. */
  long timeoutMillis(AttemptId attempt) {
    List<Stage> stages = job.graph().stages();
    return job.growing()
        ? FailurePolicy.DEFAULT.timeoutMillis()
        : stages.get(Math.max(0, attempt.stage())).failurePolicy().timeoutMillis();
  }

  /** Whether an attempt needs a JVM that no other has used, and leaves it unfit for the next. */
  boolean usesUpProcess(AttemptId attempt) {
    return singleUse && (ownCommitter || !attempt.isLifecycle());
  }

  /** The attempts of a run without failures that each use up a process, in their likely order. */
  List<AttemptId> processUsers() {
    List<AttemptId> attempts = new ArrayList<>();
    attempts.add(new AttemptId(job.id(), AttemptId.SETUP_STAGE, 0, 0));
    List<Stage> stages = job.graph().stages();
    for (int stage = 0; stage < stages.size(); stage++) {
      for (int task = 0; task < stages.get(stage).tasks().size(); task++) {
        attempts.add(new AttemptId(job.id(), stage, task, 0));
      }
    }
    attempts.removeIf(attempt -> !usesUpProcess(attempt));
    return attempts;
  }

  private static boolean mayChangeJvm(Configuration conf, List<Path> classPath) throws IOException {
    try (URLClassLoader classes = WorkerClassPath.loader(classPath, conf.getClassLoader())) {
      return ProcessNeeds.mayChangeJvm(conf, classes);
    }
  }

  /** Hadoop's committers keep nothing in static fields, and so may share a task's JVM. */
  private static boolean namesOwnCommitter(Configuration conf) {
    List<String> keys =
        List.of(
            "mapred.output.committer.class",
            MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR,
            "mapreduce.output.lazyoutputformat.outputformat",
            "mapreduce.outputcommitter.factory.class");
    for (String key : keys) {
      String name = conf.getTrimmed(key, "");
      if (!name.isEmpty()
          && !name.startsWith("org.apache.hadoop.mapred.")
          && !name.startsWith("org.apache.hadoop.mapreduce.lib.")
          && !name.startsWith("org.apache.avro.")) {
        return true;
      }
    }
    return false;
  }

  /**
   * On YARN a task's crash loses no map output. Here it loses its worker's pages, which cannot be
   * computed again once one of several consumers has committed.
   */
  private static boolean survivesLostPages(StageGraph graph) {
    return graph.edges().size() == 1
        && graph.stages().get(graph.edges().get(0).consumer()).tasks().size() == 1;
  }

  private static JobSpec withPagesIn(Path directory, JobSpec job) {
    List<Output> outputs = Output.materialized(job.graph().outputs());
    Environment old = job.environment();
    Environment environment =
        new Environment(
            old.user(),
            old.configuration(),
            old.credentials(),
            old.isolation(),
            old.resources(),
            old.driverClassPath(),
            old.userClassesFirst(),
            new org.apache.hadoop.fs.Path("file", null, directory.toString()).toString());
    return job.with(
        new StageGraph(job.graph().stages(), outputs, job.graph().edges()), environment);
  }
}
