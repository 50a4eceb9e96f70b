package io.millrace.jobtracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.millrace.core.graph.Extension;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.jobtracker.journal.Contents;
import io.millrace.jobtracker.journal.Journal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JournalTest {
  private static final Duration LONG = Duration.ofSeconds(30);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final BlockingQueue<AttemptId> launched = new LinkedBlockingQueue<>();
  private Path directory;
  private Path file;
  private JobTrackerService service;

  @Before
  public void open() throws IOException {
    directory = folder.getRoot().toPath().resolve("state");
    file = directory.resolve("journal");
    service = JobTrackerService.open(directory);
  }

  @After
  public void close() {
    service.close();
  }

  @Test
  public void jobsGoOnAfterARestart() throws Exception {
    leaveThreeJobs();
    reopenWith(Files.readAllBytes(file));
    assertThatTheThreeJobsGoOn();
  }

  /**
   * The file is what {@link #leaveThreeJobs} left when the format was new. It must never change.
   */
  @Test
  public void journalOfVersion1IsRead() throws Exception {
    reopenWith(Resources.toByteArray(Resources.getResource(JournalTest.class, "journal-1")));
    assertThatTheThreeJobsGoOn();
  }

  @Test
  public void tornTailIsDroppedAndDamageBeforeItIsRefused() throws Exception {
    service.submit(new JobBuilder("job").stages(1).build());
    byte[] whole = Files.readAllBytes(file);
    int lastFrame = whole.length - 3 * Integer.BYTES;
    for (int i = 0; i < whole.length; i++) {
      byte[] damaged = whole.clone();
      damaged[i] ^= 4;
      if (i < lastFrame) {
        assertThatThrownBy(() -> read(damaged, new ArrayList<>()))
            .hasMessageContaining("move it away");
      } else if (i > lastFrame) {
        for (byte[] torn : List.of(damaged, Arrays.copyOf(whole, i))) {
          List<String> warnings = new ArrayList<>();
          assertThat(read(torn, warnings).liveJobs()).hasSize(1);
          assertThat(warnings).singleElement().asString().contains("interrupted write");
        }
      }
    }
  }

  @Test
  public void anotherVersionIsRefusedAndLeftAsItIs() throws Exception {
    byte[] later = Files.readAllBytes(file);
    later[7] = 2;
    assertThatThrownBy(() -> reopenWith(later))
        .hasMessageContainingAll(file.toString(), "has format 2");
    assertThat(file).hasBinaryContent(later);
  }

  @Test
  public void directoryIsPrivateAndServesOneJobTracker() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
        .isEqualTo("rwx------");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThatThrownBy(() -> JobTrackerService.open(directory))
        .hasMessage("Another jobtracker is using " + directory);
  }

  @Test
  public void longSessionKeepsItsJournalSmall() throws Exception {
    addWorker("a", id -> true);
    service.submit(new JobBuilder("job").growing().build());
    TaskInput large = new TaskInput(Payload.of(new byte[1 << 20]), List.of(), List.of());
    for (int i = 0; i < 40; i++) {
      service.extend(
          "job", extension(i, JobBuilder.stage(i, List.of(large), FailurePolicy.DEFAULT)));
      service.release("job", List.of(i));
      assertThat(Files.size(file)).isLessThan(Journal.DEFAULT_SLACK + (4 << 20));
    }
  }

  @Test
  public void tenThousandTasksNeedOnlyAFewSyncs() throws IOException {
    MemoryMedium medium = new MemoryMedium();
    HandFedCluster world = new HandFedCluster();
    JournaledScheduler journaled =
        new JournaledScheduler(
            new Journal(medium, Journal.DEFAULT_SLACK, warning -> {}), () -> 0, world);
    journaled.scheduler.register(new Worker("a", "host", "rack", 2, "", null));
    journaled.scheduler.submit(new JobBuilder("job").stages(10_000).build());
    for (journaled.flush(); !world.running().isEmpty(); journaled.flush()) {
      AttemptId id = world.take(world.running().iterator().next());
      journaled.scheduler.report("a", new Report.Succeeded(id, "", List.of()));
    }
    assertThat(journaled.scheduler.job("job").allOutcomes()).hasSize(10_000);
    assertThat(medium.syncs).isBetween(3, 6);
  }

  /** One has ended, one has materialized its first stage, and one is growing and has a result. */
  void leaveThreeJobs() throws Exception {
    addWorker("a", id -> !id.job().equals("half") || id.stage() < 1);
    service.submit(new JobBuilder("ended").stages(2).build());
    service.awaitEnd("ended", LONG);
    service.submit(new JobBuilder("growing").growing().build());
    service.extend("growing", extension(0, JobBuilder.stage(0, 1)));
    service.extend("growing", extension(1, JobBuilder.stage(1, 1)));
    service.awaitResults("growing", List.of(0, 1), LONG);
    service.release("growing", List.of(0));
    service.claim("growing", List.of("file:/claimed"));
    service.submit(new JobBuilder("half").stages(2, 1).materialized(0, 1).build());
    AttemptId latest;
    do {
      latest = launched.take();
    } while (!latest.equals(new AttemptId("half", 1, 0, 0)));
    service.jobs();
  }

  private void assertThatTheThreeJobsGoOn() throws Exception {
    assertThat(service.awaitEnd("ended", LONG).state()).isEqualTo(JobStatus.State.SUCCEEDED);
    assertThat(service.counters("ended")).isEqualTo(HandFedCluster.records(2));
    assertThatThrownBy(
            () -> service.submit(new JobBuilder("rival").output("file:/claimed").build()))
        .hasMessageEndingWith("by job growing");
    assertThat(service.awaitResults("growing", List.of(1), LONG))
        .containsExactly(List.of(SimulatedClient.resultOf(new AttemptId("growing", 1, 0, 0))));
    launched.clear();
    addWorker("b", id -> true);
    service.seal("growing");
    for (String job : List.of("half", "growing")) {
      assertThat(service.awaitEnd(job, LONG).state()).isEqualTo(JobStatus.State.SUCCEEDED);
    }
    assertThat(launched)
        .filteredOn(id -> !id.isLifecycle())
        .containsExactly(new AttemptId("half", 1, 0, 1000));
    assertThat(service.counters("half")).isEqualTo(HandFedCluster.records(3));
    assertThat(service.counters("growing")).isEqualTo(HandFedCluster.records(2));
  }

  private void reopenWith(byte[] journal) throws IOException {
    service.close();
    Files.write(file, journal);
    service = JobTrackerService.open(directory);
  }

  private static Contents read(byte[] bytes, List<String> warnings) throws IOException {
    MemoryMedium medium = new MemoryMedium();
    medium.replace(List.of(bytes));
    return new Journal(medium, 0, warnings::add).read();
  }

  private static Extension extension(int index, Stage stage) {
    return new Extension(index, List.of(stage), List.of(), List.of());
  }

  private void addWorker(String name, Predicate<AttemptId> finishes) {
    service.register(
        new Worker(name, "host", "rack", 1, "", null),
        command -> {
          if (command instanceof Command.Launch launch) {
            AttemptId id = launch.attempt();
            launched.add(id);
            if (finishes.test(id)) {
              service.report(
                  name,
                  new Report.Succeeded(
                      id, "", HandFedCluster.records(1), SimulatedClient.resultOf(id), 1));
            }
          } else if (command instanceof Command.CloseJob close) {
            service.report(name, new Report.JobClosed(close.job()));
          }
        });
  }
}
