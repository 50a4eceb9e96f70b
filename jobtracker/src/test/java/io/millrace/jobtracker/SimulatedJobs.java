package io.millrace.jobtracker;

import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes up jobs, and knows how the tasks of their stages behave. */
final class SimulatedJobs {
  /** How a stage's tasks behave. */
  record Habits(boolean commits, boolean replaceable, boolean deterministic) {}

  private final Random random;
  private final boolean allDeterministic;
  private final Map<String, Habits> habits = new HashMap<>();

  SimulatedJobs(Random random, boolean allDeterministic) {
    this.random = random;
    this.allDeterministic = allDeterministic;
  }

  JobSpec job(String id, boolean grows) {
    JobBuilder job = grows ? new JobBuilder(id).growing() : new JobBuilder(id);
    int stages = grows ? 0 : 1 + random.nextInt(5);
    for (int stage = 0; stage < stages; stage++) {
      job.stage(stage(id, stage, stage == stages - 1 ? 2 : 6));
      for (int i = stage == 0 ? 0 : random.nextInt(4); i > 0; i--) {
        Storage storage = random.nextInt(3) == 0 ? Storage.MATERIALIZED : Storage.PIPELINED;
        job.edge(random.nextInt(stage), stage, storage);
      }
    }
    if (random.nextInt(5) == 0) {
      job.inProcesses();
    }
    return job.maxRunning(random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 100).build();
  }

  /** Its tasks commit in one case of {@code oneIn}. */
  Stage stage(String job, int index, int oneIn) {
    List<TaskInput> tasks = new ArrayList<>();
    for (int i = random.nextInt(6); i > 0; i--) {
      int host = random.nextInt(12);
      tasks.add(host < 6 ? JobBuilder.on("h" + host, "r" + host / 2) : TaskInput.NONE);
    }
    habits.put(
        job + "/" + index,
        new Habits(
            random.nextInt(oneIn) == 0,
            random.nextBoolean(),
            allDeterministic || random.nextBoolean()));
    return JobBuilder.stage(
        index,
        tasks,
        new FailurePolicy(1 + random.nextInt(4), random.nextInt(3), 0, random.nextBoolean()));
  }

  Habits habitsOf(AttemptId id) {
    return id.isLifecycle()
        ? new Habits(false, false, true)
        : habits.get(id.job() + "/" + id.stage());
  }
}
