package io.millrace.cli;

import static io.millrace.cli.HabitJobs.IN_PROCESSES;
import static io.millrace.cli.HabitJobs.reducer;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.jobs.Habits;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Jobs that were written for a JVM a task get YARN's result without an option. */
public class IsolationIT {
  private static final String ONE_SLOT = "-Dmillrace.slots=1";

  @Rule public final Terminal terminal = new Terminal();
  private HabitJobs jobs;

  @Before
  public void buildJar() throws IOException {
    jobs = new HabitJobs(terminal);
  }

  @After
  public void nothingIsLeft() throws IOException {
    assertThat(terminal.scratchFiles()).isEmpty();
  }

  @Test
  public void staticsAClosedFileSystemAndAnExitNeedNoProcess() throws Exception {
    Outcome outcome = jobs.run(Habits.Careless.class, ONE_SLOT).succeeded();

    assertThat(jobs.output()).containsExactly("runs=1", "runs=1");
    assertThat(outcome.err()).contains("System.exit(0)").doesNotContain(IN_PROCESSES);
  }

  @Test
  public void eachAttemptInAProcessFindsItsLinksAndNothingOfTheLast() throws Exception {
    terminal.write("../side", "content");

    Outcome outcome =
        jobs.run(Habits.Littering.class, ONE_SLOT, "-files", terminal.shipped("side#link"))
            .succeeded();

    String clean = "[job.jar, link, tmp] tmp=0 jar=true link=content runs=1";
    assertThat(jobs.output()).containsExactly(clean, clean);
    assertThat(outcome.err()).containsOnlyOnce(IN_PROCESSES);
    assertThat(terminal.path("litter")).doesNotExist();
  }

  @Test
  public void tasksThatChangeTheJvmGetOneEachAndTheCommitterKeepsItsOwn() throws Exception {
    String format = "-Dmapreduce.job.outputformat.class=" + Habits.StatefulFormat.class.getName();

    Outcome outcome = jobs.run(Habits.Global.class, ONE_SLOT, format).succeeded();

    assertThat(jobs.output()).containsExactly("before=null flat=true", "before=null flat=true");
    assertThat(outcome.err()).contains("System.setProperty", "a line from a task");
    assertThat(outcome.out()).doesNotContain("a line from a task");
  }

  @Test
  public void mapsAndReducesGetTheirOwnOptionsAndEnvironment() throws Exception {
    jobs.run(
            Habits.Curious.class,
            ONE_SLOT,
            reducer(Habits.CuriousReducer.class),
            "-Dmapreduce.map.java.opts=-Xmx200m -Dside='the map'",
            "-Dmapreduce.reduce.java.opts=-Dside=reduce",
            "-Dmapred.child.env=SIDE=either",
            "-Dmapreduce.reduce.env.SIDE=r")
        .succeeded();

    assertThat(jobs.output()).containsExactly("the map either, reduce r");
  }

  @Test
  public void aProcessThatDiesWithItsPagesFailsOnlyItsAttempt() throws Exception {
    Outcome outcome =
        jobs.run(Habits.Curious.class, ONE_SLOT, reducer(Habits.CrashingReducer.class)).succeeded();

    assertThat(jobs.output()).hasSize(2);
    assertThat(outcome.err())
        .contains("exited with status 137 (signal 9).\nIts last output:\n    last words")
        .contains("Failed reduce tasks=1", "Launched map tasks=4");
  }

  @Test
  public void aProcessThatDiesAfterAnotherReducerCommittedCostsNoMapOutput() throws Exception {
    Outcome outcome =
        jobs.run(
                Habits.Curious.class,
                ONE_SLOT,
                reducer(Habits.CrashingReducer.class),
                "-Dmapreduce.job.reduces=2")
            .succeeded();

    assertThat(jobs.output()).hasSize(2);
    assertThat(outcome.err()).contains("Failed reduce tasks=1", "Launched map tasks=2");
  }

  @Test
  public void aProcessThatCannotStartFailsTheJobWithTheCause() throws Exception {
    Outcome outcome = jobs.run(Habits.Curious.class, "-Dmapreduce.map.java.opts=-XX:+NoSuchFlag");

    assertThat(outcome.exitCode()).isEqualTo(1);
    assertThat(outcome.err()).contains("cannot start", "Unrecognized VM option 'NoSuchFlag'");
    assertThat(terminal.path("out")).doesNotExist();
  }

  @Test
  public void millracesLibrariesDoNotShadowTheJobsButHadoopsDo() throws Exception {
    assertThat(LibraryOrigins.find(jobs)).isEqualTo("job engine engine");
  }
}
