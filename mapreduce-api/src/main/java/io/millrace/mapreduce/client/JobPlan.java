package io.millrace.mapreduce.client;

import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.settings.Settings;
import io.millrace.mapreduce.task.CommitterLifecycle;
import io.millrace.mapreduce.task.InputVersions;
import io.millrace.mapreduce.task.MapProgram;
import io.millrace.mapreduce.task.ReduceProgram;
import io.millrace.tasktracker.isolation.SharedStatics;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.split.JobSplit.TaskSplitMetaInfo;
import org.apache.hadoop.mapreduce.split.SplitMetaInfoReader;

/** Turns a staged job into a map stage and, if it has reducers, a reduce stage behind an edge. */
final class JobPlan {
  private JobPlan() {}

  static JobSpec of(JobID id, JobConf conf, Path staged, Environment environment)
      throws IOException {
    List<TaskInput> splits = splits(id, conf, staged);
    Stage map =
        new Stage(
            "map",
            Program.of(MapProgram.class, Payload.EMPTY),
            splits,
            policy(
                conf,
                splits.size(),
                conf.getMapSpeculativeExecution(),
                conf.getMaxMapAttempts(),
                conf.getMaxMapTaskFailuresPercent()));
    int reducers = conf.getNumReduceTasks();
    StageGraph graph = StageGraph.of(map);
    if (reducers > 0) {
      Stage reduce =
          new Stage(
              "reduce",
              Program.of(ReduceProgram.class, Payload.EMPTY),
              Collections.nCopies(reducers, TaskInput.NONE),
              policy(
                  conf,
                  reducers,
                  conf.getReduceSpeculativeExecution(),
                  conf.getMaxReduceAttempts(),
                  conf.getMaxReduceTaskFailuresPercent()));
      graph = StageGraph.shuffle(map, reduce, Settings.MODE.get(conf));
    }
    return new JobSpec(
        id.toString(),
        conf.getJobName(),
        graph,
        Program.of(CommitterLifecycle.class, Payload.EMPTY),
        environment,
        outputs(conf),
        runsOneAtATime(conf, environment)
            ? 1
            : Math.min(
                runningLimit(conf, MRJobConfig.JOB_RUNNING_MAP_LIMIT, splits.size()),
                runningLimit(conf, MRJobConfig.JOB_RUNNING_REDUCE_LIMIT, reducers)),
        false);
  }

  /** Jobs set these to spare a database or service, so they are more than tuning. */
  private static int runningLimit(JobConf conf, String key, int tasks) {
    int limit = conf.getInt(key, 0);
    return limit > 0 && limit < tasks ? limit : Integer.MAX_VALUE;
  }

  /** Tasks that share the driver's static fields take turns, unless the user has set the slots. */
  private static boolean runsOneAtATime(JobConf conf, Environment environment) {
    return environment.isolation() == Isolation.SHARED
        && conf.get(Settings.SLOTS.key()) == null
        && SharedStatics.sharesMutableStatics(conf, conf.getClassLoader());
  }

  private static List<TaskInput> splits(JobID id, JobConf conf, Path staged) throws IOException {
    TaskSplitMetaInfo[] index =
        SplitMetaInfoReader.readSplitMetaInfo(id, staged.getFileSystem(conf), conf, staged);
    byte[] all =
        Files.readAllBytes(JobEnvironment.local(JobSubmissionFiles.getJobSplitFile(staged)));
    List<TaskInput> splits = new ArrayList<>();
    InputVersions versions = new InputVersions(conf);
    for (int i = 0; i < index.length; i++) {
      long end = i + 1 < index.length ? index[i + 1].getStartOffset() : all.length;
      byte[] split =
          versions.stamp(Arrays.copyOfRange(all, (int) index[i].getStartOffset(), (int) end));
      splits.add(new TaskInput(Payload.of(split), List.of(index[i].getLocations()), List.of()));
    }
    return splits;
  }

  private static FailurePolicy policy(
      JobConf conf, int tasks, boolean speculative, int attempts, int failedPercent) {
    return new FailurePolicy(
        Math.max(1, attempts),
        (int) ((long) tasks * failedPercent / 100),
        conf.getLong(MRJobConfig.TASK_TIMEOUT, MRJobConfig.DEFAULT_TASK_TIMEOUT_MILLIS),
        speculative);
  }

  private static List<String> outputs(JobConf conf) throws IOException {
    Path output = FileOutputFormat.getOutputPath(conf);
    return output == null
        ? List.of()
        : List.of(output.getFileSystem(conf).makeQualified(output).toString());
  }
}
