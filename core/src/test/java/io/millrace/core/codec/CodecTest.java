package io.millrace.core.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.millrace.core.graph.Environment;
import io.millrace.core.graph.FailurePolicy;
import io.millrace.core.graph.Isolation;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import io.millrace.core.graph.Program;
import io.millrace.core.graph.Stage;
import io.millrace.core.graph.StageGraph;
import io.millrace.core.graph.Storage;
import io.millrace.core.graph.TaskInput;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Counter;
import io.millrace.core.tracker.Producer;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class CodecTest {
  private static final Codec<Command> COMMANDS = new Codec<>(Command.class);
  private static final Codec<Report> REPORTS = new Codec<>(Report.class);
  private static final AttemptId ATTEMPT = new AttemptId("job", -2, Integer.MAX_VALUE, 3);
  private static final Payload BYTES = Payload.of(new byte[] {0, -1, 7});

  private record Unencodable(Object anything) {}

  private static Command.OpenJob openJob() {
    Program program = new Program("Map", BYTES);
    TaskInput split = new TaskInput(BYTES, List.of("a", "b"), List.of("/rack"));
    Stage stage = new Stage("map", program, List.of(split, TaskInput.NONE), FailurePolicy.DEFAULT);
    JobResource file = new JobResource("file:/a", "a", JobResource.Kind.ARCHIVE, true);
    Environment environment =
        new Environment(
            "user",
            BYTES,
            Payload.EMPTY,
            Isolation.PROCESS,
            List.of(file),
            List.of("x"),
            true,
            "/");
    StageGraph graph = StageGraph.shuffle(stage, stage, Storage.MATERIALIZED);
    return new Command.OpenJob(
        new JobSpec("job", "Zählung 😀", graph, program, environment, List.of("out"), 5, true));
  }

  @Test
  public void everyCommandComesBackAsItWas() throws IOException {
    Worker worker = new Worker("w", "host", "/rack", 2, "host:1", null);
    List<Command> commands =
        List.of(
            openJob(),
            new Command.Launch(ATTEMPT, BYTES),
            new Command.UpdateProducers(
                "job", 1, List.of(new Producer(ATTEMPT, worker, Producer.State.SKIPPED))),
            new Command.GrantCommit(ATTEMPT),
            new Command.Kill(ATTEMPT),
            new Command.ReleaseOutput("job", 0),
            new Command.AddStage(
                "job", openJob().job().graph().asExtension().wire(0, 0, Map.of()).get(1)),
            new Command.ForgetStage("job", 1),
            new Command.ListHeld("job", List.of(new Program("Write", BYTES))),
            new Command.CloseJob(""));
    assertThat(commands).hasSameSizeAs(Command.class.getPermittedSubclasses());
    for (Command command : commands) {
      assertThat(COMMANDS.decode(COMMANDS.encode(command))).isEqualTo(command);
    }
  }

  @Test
  public void everyReportComesBackAsItWas() throws IOException {
    List<Counter> counters = List.of(new Counter("g", "G", "n", "N", Long.MIN_VALUE));
    for (Report report :
        List.of(
            new Report.Progress(ATTEMPT, 0.25f, "going", counters),
            new Report.CommitRequested(ATTEMPT),
            new Report.JobClosed("job"),
            new Report.Succeeded(ATTEMPT, "", counters, BYTES, 7),
            new Report.Failed(ATTEMPT, "long ".repeat(100_000), true),
            new Report.Killed(ATTEMPT),
            new Report.InputLost(ATTEMPT, new AttemptId("job", 0, 1, 2), "gone"))) {
      assertThat(REPORTS.decode(REPORTS.encode(report))).isEqualTo(report);
    }
  }

  @Test
  public void aMessageOfAnyOtherLengthIsRefused() {
    byte[] whole = COMMANDS.encode(openJob());
    for (int length = 0; length < whole.length + 3; length++) {
      byte[] changed = Arrays.copyOf(whole, length);
      if (length != whole.length) {
        assertThatIOException().isThrownBy(() -> COMMANDS.decode(changed));
      }
    }
  }

  @Test
  public void aMessageOfAnotherShapeIsCalledAnotherVersion() {
    assertThatIOException()
        .isThrownBy(() -> REPORTS.decode(COMMANDS.encode(new Command.Kill(ATTEMPT))))
        .withMessageContaining("another version");
  }

  @Test
  public void aTypeThatCouldHoldAnyObjectHasNoCodec() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Codec<>(Unencodable.class))
        .withMessageContaining("java.lang.Object");
  }
}
