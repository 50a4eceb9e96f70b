package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.Test;

/** Run more seeds with {@code -Dsimulation.seeds=N}. A failure names its seed. */
public class SimulationTest {
  private static final int SEEDS = Integer.getInteger("simulation.seeds", 3000);

  @Test
  public void withoutFaultsEveryJobSucceedsAndNoAttemptFails() {
    for (JobView job : simulate(SEEDS / 4, false, 0, command -> command)) {
      assertThat(job.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
      assertThat(job.status().stages()).allMatch(stage -> stage.failed() == 0);
    }
  }

  @Test
  public void underFaultsJobsKeepThePromiseAndMostSucceed() {
    List<JobView> jobs = simulate(SEEDS, false, 10, command -> command);
    List<JobView> successes =
        jobs.stream().filter(job -> job.status().state() == JobStatus.State.SUCCEEDED).toList();
    assertThat(successes.size()).isGreaterThan(jobs.size() / 2);
    for (String survived :
        List.of("were lost", "are unreadable", "were released", "gave its slot")) {
      assertThat(
              successes.stream()
                  .flatMap(job -> job.allOutcomes().stream())
                  .anyMatch(outcome -> outcome.diagnostics().contains(survived)))
          .as(survived)
          .isTrue();
    }
    for (String cause : List.of("cannot be undone", "is unknown", "The last attempt")) {
      assertThat(jobs.stream().anyMatch(job -> job.status().failure().contains(cause)))
          .as(cause)
          .isTrue();
    }
  }

  @Test
  public void withoutFaultsEveryGrowingJobSucceedsAndNoTaskFinishesTwice() {
    for (JobView job : simulate(SEEDS / 8, true, 0, command -> command)) {
      assertThat(job.status().state()).isEqualTo(JobStatus.State.SUCCEEDED);
      assertThat(job.allOutcomes())
          .filteredOn(outcome -> outcome.result() == AttemptOutcome.Result.SUCCEEDED)
          .extracting(outcome -> List.of(outcome.attempt().stage(), outcome.attempt().task()))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  public void underFaultsGrowingJobsGiveConsistentResultsAndMostSucceed() {
    List<JobView> jobs = simulate(SEEDS / 2, true, 15, command -> command);
    assertThat(jobs.stream().filter(job -> job.status().failure().isEmpty()).count())
        .isGreaterThan(jobs.size() / 2);
    for (String seen : List.of("were lost", "were released", "Nothing needs", "no longer kept")) {
      assertThat(
              jobs.stream()
                  .flatMap(job -> job.allOutcomes().stream())
                  .anyMatch(outcome -> outcome.diagnostics().contains(seen)))
          .as(seen)
          .isTrue();
    }
  }

  @Test
  public void simulationCatchesReadersThatAreNotKilled() {
    assertCaught(command -> command instanceof Command.Kill ? null : command, "readers are killed");
  }

  @Test
  public void simulationCatchesAJobThatHangs() {
    assertCaught(command -> command instanceof Command.GrantCommit ? null : command, "job ends");
  }

  private static void assertCaught(UnaryOperator<Command> bug, String promise) {
    assertThatThrownBy(() -> simulate(200, false, 10, bug))
        .hasMessageContainingAll("Seed ", promise);
  }

  private static List<JobView> simulate(
      int seeds, boolean growing, int maxFaults, UnaryOperator<Command> wire) {
    List<JobView> jobs = new ArrayList<>();
    for (int seed = 0; seed < seeds; seed++) {
      jobs.addAll(new Simulation(seed, growing, wire).run(maxFaults));
    }
    return jobs;
  }
}
