package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.Test;

/**
 * Takes {@code -Dsimulation.seeds=N} and {@code -Dsimulation.first=N}, or one {@code
 * -Dsimulation.seed=N}.
 */
public class SimulationTest {
  private static final Integer ONLY = Integer.getInteger("simulation.seed");
  private static final int FIRST = Integer.getInteger("simulation.first", 0);
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 500);
  private static final Scenario CHAOS = Scenario.cluster(Scenario.Fault.values());

  private final Set<String> seen = new HashSet<>();

  @Test
  public void withoutFaultsEveryJobSucceedsAndNoTaskFinishesTwice() {
    for (JobView job : simulate(Scenario.calm(true))) {
      assertThat(job.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
      assertThat(job.status().stages()).allMatch(stage -> stage.failed() == 0);
      assertThat(successesOf(job)).doesNotHaveDuplicates();
    }
  }

  @Test
  public void underFaultsStaticJobsKeepThePromiseAndMostSucceed() {
    assertMostSucceed(simulate(Scenario.embedded(false)));
    assertSeen("were lost", "are unreadable", "were released", "gave its slot", "The last attempt");
  }

  @Test
  public void underFaultsGrowingJobsGiveConsistentResultsAndMostSucceed() {
    assertMostSucceed(simulate(Scenario.embedded(true)));
    assertSeen("were lost", "were released", "Nothing needs");
  }

  @Test
  public void clusterKeepsThePromiseUnderAllFaultsAtOnce() {
    assertMostSucceed(simulate(CHAOS));
    assertSeen(
        "before the restart",
        "interrupted write",
        "gave another",
        "cannot be undone",
        "is unknown",
        "was faster",
        "was fenced",
        "was drained");
  }

  @Test
  public void restartsFailNoDeterministicJobOutsideItsCommit() {
    for (JobView job :
        simulate(Scenario.cluster(Scenario.Fault.RESTART, Scenario.Fault.POWER_FAILURE))) {
      assertThat(job.status().failure()).matches("|The outcome of the job's commit is unknown.*");
    }
  }

  @Test
  public void aSeedReplays() {
    assertThat(new Simulation(7, CHAOS).run())
        .isNotEmpty()
        .isEqualTo(new Simulation(7, CHAOS).run());
  }

  @Test
  public void catchesAMissingCommitFence() {
    assertCaught(
        commands(
            command ->
                command instanceof Command.Launch launch
                    ? new Command.Launch(
                        launch.attempt(), launch.input(), launch.digests(), List.of())
                    : command),
        "a former committer publishes nothing");
  }

  @Test
  public void catchesDerivedDataThatIsNotInvalidated() {
    Scenario.Bug everyDigestIsEqual =
        new Scenario.Bug() {
          @Override
          public Report change(Report report) {
            return report instanceof Report.Succeeded end
                ? new Report.Succeeded(end.attempt(), "", end.counters(), end.result(), 1)
                : report;
          }
        };
    assertCaught(everyDigestIsEqual, "results derive from");
  }

  @Test
  public void catchesAJournalThatIsNotSynced() {
    Scenario.Bug neverSyncs =
        new Scenario.Bug() {
          @Override
          public MemoryMedium medium() {
            return new MemoryMedium() {
              @Override
              public void sync() {}
            };
          }
        };
    assertCaught(neverSyncs, "no accepted job is lost");
  }

  @Test
  public void catchesReadersThatAreNotKilled() {
    assertCaught(
        commands(command -> command instanceof Command.Kill ? null : command),
        "readers are killed");
  }

  @Test
  public void catchesAJobThatHangs() {
    assertCaught(
        commands(command -> command instanceof Command.GrantCommit ? null : command), "job ends");
  }

  private static Scenario.Bug commands(UnaryOperator<Command> change) {
    return new Scenario.Bug() {
      @Override
      public Command change(Command command) {
        return change.apply(command);
      }
    };
  }

  /** Another promise may be the first that a seed sees broken. */
  private static void assertCaught(Scenario.Bug bug, String promise) {
    String objection = "";
    for (int seed = 0; seed < 500 && !objection.contains(promise); seed++) {
      try {
        new Simulation(seed, CHAOS.with(bug)).run();
      } catch (AssertionError e) {
        objection = e.getMessage();
      }
    }
    assertThat(objection).contains("-Dsimulation.seed=", promise);
  }

  private static List<TaskKey> successesOf(JobView job) {
    return job.allOutcomes().stream()
        .filter(outcome -> outcome.result() == AttemptOutcome.Result.SUCCEEDED)
        .map(outcome -> TaskKey.of(outcome.attempt()))
        .toList();
  }

  private static void assertMostSucceed(List<JobView> jobs) {
    if (ONLY == null) {
      assertThat(jobs.stream().filter(job -> job.status().failure().isEmpty()).count())
          .isGreaterThan(jobs.size() / 2);
    }
  }

  private void assertSeen(String... phrases) {
    for (String phrase : ONLY == null ? phrases : new String[0]) {
      assertThat(seen.stream().anyMatch(words -> words.contains(phrase))).as(phrase).isTrue();
    }
  }

  private List<JobView> simulate(Scenario scenario) {
    List<JobView> jobs = new ArrayList<>();
    for (int i = 0; i < (ONLY == null ? SEEDS : 1); i++) {
      Simulation simulation = new Simulation(ONLY == null ? FIRST + i : ONLY, scenario);
      jobs.addAll(simulation.run());
      seen.addAll(simulation.seen);
    }
    return jobs;
  }
}
