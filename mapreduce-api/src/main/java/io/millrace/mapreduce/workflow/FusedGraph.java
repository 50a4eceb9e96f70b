package io.millrace.mapreduce.workflow;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Joiner;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.millrace.cluster.Cluster;
import io.millrace.core.graph.Edge;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Output;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.mapreduce.client.StagedJob;
import io.millrace.mapreduce.task.HadoopIds;
import io.millrace.mapreduce.workflow.fused.FusedLifecycle;
import io.millrace.mapreduce.workflow.fused.FusedProgram;
import io.millrace.mapreduce.workflow.fused.Half;
import io.millrace.mapreduce.workflow.fused.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** The staged jobs of one piece, joined into one stage graph. */
final class FusedGraph implements AutoCloseable {
  private final List<WorkflowJob> jobs;
  private final Map<WorkflowJob, Part> parts = new LinkedHashMap<>();
  private final List<Stage> stages = new ArrayList<>();

  /** One for each edge, with the same index. */
  private final List<Output> shuffles = new ArrayList<>();

  private final List<Edge> edges = new ArrayList<>();

  /** One job, and how far it has been placed in the graph. */
  private static final class Part {
    final StagedJob staged;
    final Configuration conf;
    final List<Integer> shuffle = new ArrayList<>();
    int firstStage;
    int mapsPlaced;

    Part(StagedJob staged, Configuration conf) {
      this.staged = staged;
      this.conf = conf;
    }

    Stage stage(int index) {
      return staged.spec().graph().stages().get(index);
    }
  }

  FusedGraph(List<WorkflowJob> jobs) {
    this.jobs = jobs;
  }

  /** Stages the jobs and starts the graph, whose id it returns. */
  String submit() throws IOException, InterruptedException, ClassNotFoundException {
    int stageCount = 0;
    for (WorkflowJob job : jobs) {
      stage(job);
      part(job).firstStage = stageCount;
      stageCount += job.isMapOnly() ? 1 : 2;
    }
    for (WorkflowJob job : jobs) {
      int tasks = part(job).stage(HadoopIds.MAP_STAGE).tasks().size();
      for (Dependency link : job.fusedInputs()) {
        WorkflowJob producer = link.producer;
        tasks +=
            producer.isMapOnly()
                ? part(producer).conf.getInt(MRJobConfig.NUM_MAPS, 0)
                : producer.conf.getNumReduceTasks();
      }
      part(job).conf.setInt(MRJobConfig.NUM_MAPS, tasks);
    }
    for (WorkflowJob job : jobs) {
      addStage(job, HadoopIds.MAP_STAGE);
      if (!job.isMapOnly()) {
        addStage(job, HadoopIds.REDUCE_STAGE);
      }
    }
    JobSpec spec = spec();
    part(jobs.get(0)).staged.submit(spec);
    return spec.id();
  }

  String idOf(WorkflowJob job) {
    return part(job).staged.spec().id();
  }

  /** Hadoop's client sees an empty directory for each fused input, and splits only the others. */
  private void stage(WorkflowJob job)
      throws IOException, InterruptedException, ClassNotFoundException {
    Job copy = job.newJob();
    JobConf conf = (JobConf) copy.getConfiguration();
    Set<Path> fused = new HashSet<>();
    for (Dependency link : job.fusedInputs()) {
      fused.add(link.fusedInput().path());
    }
    if (!fused.isEmpty()) {
      var empty = Files.createDirectories(Cluster.of(conf).scratch(conf).resolve("empty"));
      JobInput.redirect(conf, fused, new Path("file", null, empty.toString()));
    }
    parts.put(job, new Part(StagedJob.of(copy), conf));
    if (part(job).staged.spec().environment().isolation() == Isolation.PROCESS) {
      throw new IOException(
          job + " turns out to need processes of its own. Set millrace.mode=materialized for it");
    }
    for (String key : JobInput.KEYS) {
      String original = job.conf.getRaw(key);
      if (original != null) {
        conf.set(key, original);
      }
    }
  }

  private void addStage(WorkflowJob job, int side) throws IOException {
    Stage alone = part(job).stage(side);
    StageBuilder stage = new StageBuilder(alone.tasks().size());
    Half first = stage.add(job, side, null);
    Program program = Program.of(FusedProgram.class, Half.toPayload(List.of(first)));
    stages.add(new Stage(String.join(" + ", stage.names), program, alone.tasks(), stage.policy()));
  }

  /** Gathers the halves of the next stage. */
  private final class StageBuilder {
    private final int tasks;
    private final List<String> names = new ArrayList<>();
    private int attempts = Integer.MAX_VALUE;
    private long timeout = -1;
    private boolean speculative = true;

    StageBuilder(int tasks) {
      this.tasks = tasks;
    }

    Half add(WorkflowJob job, int side, @Nullable Dependency fedBy) throws IOException {
      Part part = part(job);
      names.add(job + " " + part.stage(side).name());
      FailurePolicy own = part.stage(side).failurePolicy();
      attempts = Math.min(attempts, own.maxAttempts());
      speculative &= own.speculative();
      timeout =
          timeout == 0 || own.timeoutMillis() <= 0 ? 0 : Math.max(timeout, own.timeoutMillis());
      int firstTask = 0;
      List<Integer> shuffle = part.shuffle;
      if (side == HadoopIds.MAP_STAGE) {
        firstTask = part.mapsPlaced;
        part.mapsPlaced += tasks;
        shuffle = job.isMapOnly() ? List.of() : List.of(addEdge(part));
      }
      List<Half> successors = new ArrayList<>();
      if (side == HadoopIds.REDUCE_STAGE || job.isMapOnly()) {
        for (Dependency link : job.fusedOutputs()) {
          successors.add(add(link.consumer, HadoopIds.MAP_STAGE, link));
        }
      }
      Half.Intake intake = fedBy == null ? Half.Intake.OWN : Formats.intake(fedBy);
      return new Half(member(job, fedBy), side, firstTask, intake, shuffle, successors);
    }

    private int addEdge(Part consumer) {
      int reduces = consumer.firstStage + HadoopIds.REDUCE_STAGE;
      consumer.shuffle.add(edges.size());
      int reducers = consumer.stage(HadoopIds.REDUCE_STAGE).tasks().size();
      edges.add(Edge.partitioned(shuffles.size(), tasks, reduces, reducers));
      shuffles.add(new Output(stages.size(), reducers, Storage.PIPELINED));
      return edges.size() - 1;
    }

    /** No half is tried more often than its job allows, or given less time. */
    FailurePolicy policy() {
      return new FailurePolicy(attempts, 0, timeout, speculative);
    }
  }

  private Member member(WorkflowJob job, @Nullable Dependency fedBy) {
    Part part = part(job);
    MapDifference<String, String> difference =
        Maps.difference(rawSettings(part(jobs.get(0)).conf), rawSettings(part.conf));
    Map<String, @Nullable String> settings = new LinkedHashMap<>();
    difference.entriesOnlyOnLeft().keySet().forEach(key -> settings.put(key, null));
    settings.putAll(difference.entriesOnlyOnRight());
    difference.entriesDiffering().forEach((key, values) -> settings.put(key, values.rightValue()));
    if (fedBy != null) {
      // MultipleInputs would learn the mapper from the split.
      settings.put(JobInput.mapperKey(job.conf), fedBy.fusedInput().mapper());
    }
    return new Member(
        idOf(job),
        job.name,
        settings,
        part.staged.spec().environment().credentials(),
        job.writesOutput());
  }

  private static Map<String, String> rawSettings(Configuration conf) {
    Map<String, String> settings = new HashMap<>();
    conf.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
    return settings;
  }

  private JobSpec spec() throws IOException {
    List<Half> writers = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    int maxRunning = Integer.MAX_VALUE;
    for (WorkflowJob job : jobs) {
      JobSpec alone = part(job).staged.spec();
      outputs.addAll(alone.outputs());
      maxRunning = Math.min(maxRunning, alone.maxRunningAttempts());
      if (job.writesOutput()) {
        writers.add(
            new Half(
                member(job, null), HadoopIds.MAP_STAGE, 0, Half.Intake.OWN, List.of(), List.of()));
      }
    }
    return new JobSpec(
        idOf(jobs.get(0)) + "_fused",
        Joiner.on(", ").join(jobs),
        new StageGraph(stages, shuffles, edges),
        Program.of(FusedLifecycle.class, Half.toPayload(writers)),
        environment(),
        outputs,
        maxRunning,
        false);
  }

  /** The first job's, with every job's cache under that job's prefix. Their class paths agree. */
  private Environment environment() {
    List<JobResource> resources = new ArrayList<>();
    for (WorkflowJob job : jobs) {
      boolean first = job.equals(jobs.get(0));
      for (JobResource own : part(job).staged.spec().environment().resources()) {
        if (own.kind() != JobResource.Kind.JOB_JAR) {
          String link = Member.prefix(idOf(job)) + own.linkName();
          resources.add(new JobResource(own.uri(), link, own.kind(), first && own.onClassPath()));
        } else if (first) {
          resources.add(own);
        }
      }
    }
    return part(jobs.get(0)).staged.spec().environment().withResources(resources);
  }

  private Part part(WorkflowJob job) {
    return requireNonNull(parts.get(job));
  }

  /** Removes the staged files. */
  @Override
  public void close() {
    parts.values().forEach(part -> part.staged.close());
  }
}
