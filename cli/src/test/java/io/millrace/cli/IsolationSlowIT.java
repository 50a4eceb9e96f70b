package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Habits;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

public class IsolationSlowIT {
  private static final String PROCESSES = "-Dmillrace.isolation=process";

  @Rule public final Terminal terminal = new Terminal();
  private HabitJobs jobs;

  @Before
  public void buildJar() throws IOException {
    jobs = new HabitJobs(terminal);
  }

  @Test
  public void aThreadThatIgnoresInterruptsGivesItsSlotBack() throws Exception {
    assertDeafTaskIsRetried("-Dmillrace.isolation=auto");
  }

  @Test
  public void aProcessWhoseTaskIgnoresInterruptsIsReplaced() throws Exception {
    assertThat(assertDeafTaskIsRetried(PROCESSES).err()).contains("so its process ends");
  }

  private Outcome assertDeafTaskIsRetried(String isolation) throws Exception {
    Outcome outcome =
        jobs.run(
                Habits.Deaf.class, isolation, "-Dmillrace.slots=1", "-Dmapreduce.task.timeout=2000")
            .succeeded();

    assertThat(jobs.output()).containsExactly("done", "done");
    assertThat(outcome.err()).contains("Timed out", "Failed map tasks=1");
    return outcome;
  }

  @Test
  public void anExitOnAFlatClassPathFailsItsAttemptEvenWithStatusZero() throws Exception {
    Outcome outcome =
        jobs.run(Habits.Careless.class, "-Dunused.class=" + Habits.Global.class.getName())
            .succeeded();

    assertThat(jobs.output()).containsExactly("runs=1", "runs=1");
    assertThat(outcome.err()).contains("exited with status 0", "Failed map tasks=1");
  }

  @Test
  public void reducesThatCannotStartFailTheJobWhichIsStillAborted() throws Exception {
    Outcome outcome =
        jobs.run(Habits.Curious.class, "-Dmapreduce.reduce.java.opts=-XX:+NoSuchFlag");

    assertThat(outcome.err()).contains("cannot start", "NoSuchFlag");
    assertThat(terminal.path("out")).isEmptyDirectory();
  }

  @Test
  public void userClassesFirstPutsTheJobsGuavaAndJacksonFirst() throws Exception {
    assertThat(LibraryOrigins.find(jobs, "-Dmapreduce.job.user.classpath.first=true"))
        .isEqualTo("job job job");
  }

  @Test
  public void theJobClassLoaderPutsThemFirstToo() throws Exception {
    assertThat(LibraryOrigins.find(jobs, "-Dmapreduce.job.classloader=true"))
        .isEqualTo("job job job");
  }

  @Test
  public void aHundredJobsWithFreshStaticsFitInASmallMetaspace() throws Exception {
    terminal.export("HADOOP_OPTS", "-XX:MaxMetaspaceSize=32m");

    assertThreadsLevelOff(jobs.run(Habits.Careless.class, "-Djobs=100"), 100);
  }

  @Test
  public void jobsInProcessesLeaveNoThreadsInTheDriver() throws Exception {
    assertThreadsLevelOff(jobs.run(Habits.Curious.class, PROCESSES, "-Djobs=16"), 16);
  }

  private static void assertThreadsLevelOff(Outcome outcome, int jobCount) {
    List<Integer> threads = outcome.succeeded().out().lines().map(Integer::valueOf).toList();
    assertThat(threads).hasSize(jobCount);
    assertThat(threads.get(jobCount - 1)).as("%s", threads).isLessThan(threads.get(2) + 10);
  }
}
