package io.millrace.dataflow.io;

import static io.millrace.dataflow.io.FileSinkTest.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.dataflow.io.VisitFormat.Visit;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Stops an overwrite at each of its changes to the file system in turn. */
public class InterruptedCommitTest {
  private static final VisitFormat VISITS = new VisitFormat();
  private static final FileSink<Visit> SINK = VISITS.to("/data/out").partitionBy("city", "day");
  private static final Visit KEPT = new Visit(3, "b", "1");
  private static final List<Visit> OLD =
      List.of(new Visit(1, "a", "1"), new Visit(2, "a", "2"), KEPT);
  private static final List<Visit> NEW =
      List.of(new Visit(4, "a", "1"), new Visit(5, "a", "2"), new Visit(6, "c", "1"));
  private static final List<Visit> MERGED = List.of(NEW.get(0), NEW.get(1), KEPT, NEW.get(2));

  /** Nothing catches this, and nothing runs after it. */
  private static final class Crash extends Error {
    private static final long serialVersionUID = 1;
  }

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private Path root;
  private SandboxFileSystem fs;
  private SandboxFileSystem.Faults always = call -> {};

  @Before
  public void install() throws IOException {
    root = folder.newFolder().toPath();
    fs = SandboxFileSystem.install(io.configuration(), root.toFile());
  }

  @Test
  public void aSwapLosesNothing() throws Exception {
    interruptEverywhere(SINK.overwrite(), NEW);
  }

  @Test
  public void replacingPartitionsLosesNothing() throws Exception {
    interruptEverywhere(SINK.overwritePartitions(), MERGED);
  }

  @Test
  public void aTargetBelowAReadOnlyFolderLosesNothing() throws Exception {
    always = refusing("mkdir /data/.millrace");
    interruptEverywhere(SINK.overwrite(), NEW);
  }

  @Test
  public void aTargetThatCannotBeRenamedIsReplacedInPlace() throws Exception {
    io.write(SINK, OLD);
    fs.inject(refusing("rename /data/out /"));
    io.write(SINK.overwrite(), NEW);
    assertThat(read("/data/out")).isEqualTo(NEW);
    assertThat(tree(root)).noneMatch(name -> name.contains(".millrace"));
  }

  @Test
  public void saysWhereTheOldDataIsIfItCannotBePutBack() throws Exception {
    io.write(SINK, OLD);
    fs.inject(
        call -> {
          if (call.startsWith("rename") && call.endsWith(" /data/out")) {
            throw new IOException("Connection lost");
          }
        });
    assertThatThrownBy(() -> io.write(SINK.overwrite(), NEW))
        .hasMessageContainingAll("Connection lost", "/data/.millrace-commit-out/old");
    assertThat(read("/data/.millrace-commit-out/old")).isEqualTo(OLD);
  }

  private static SandboxFileSystem.Faults refusing(String start) {
    return call -> {
      if (call.startsWith(start)) {
        throw new IOException("Refused: " + call);
      }
    };
  }

  private List<Visit> read(String path) throws Exception {
    return io.read(VISITS.from(path));
  }

  private void interruptEverywhere(FileSink<Visit> sink, List<Visit> expected) throws Exception {
    int reported = 0;
    for (int step = 0; commitIsInterrupted(sink, step, /* crash= */ true); step++) {
      for (String path : List.of("/data/out", "/data", "/data/*/*", "/data/out/city=a")) {
        List<Visit> before = path.endsWith("=a") ? OLD.subList(0, 2) : OLD;
        List<Visit> after = path.endsWith("=a") ? NEW.subList(0, 2) : expected;
        try {
          assertThat(read(path)).as("%s after step %d", path, step).isIn(before, after);
        } catch (DataflowException e) {
          assertThat(e).hasMessageContaining("was interrupted");
          reported++;
        }
      }
      io.begin(sink).abort(io.configuration());
      assertSettled(step, expected);

      commitIsInterrupted(sink, step, /* crash= */ false);
      assertSettled(step, expected);
    }
    assertThat(reported).isPositive();
    assertThat(read("/data/out")).isEqualTo(expected);
  }

  private void assertSettled(int step, List<Visit> expected) throws Exception {
    assertThat(read("/data/out")).as("after step %d", step).isIn(OLD, expected);
    assertThat(root.resolve("data/out/_SUCCESS")).exists();
  }

  /** Starts from the old data, and either crashes at a step or fails just that one. */
  private boolean commitIsInterrupted(FileSink<Visit> sink, int step, boolean crash)
      throws Exception {
    io.write(SINK.overwrite(), OLD);
    assertThat(tree(root)).noneMatch(name -> name.contains(".millrace"));
    Writing<Visit> writing = io.begin(sink);
    List<Serializable> receipts = List.of(io.attempt(writing, 0, NEW));
    AtomicInteger left = new AtomicInteger(step);
    fs.inject(
        call -> {
          always.before(call);
          boolean changes = call.startsWith("rename") || call.startsWith("delete");
          if (changes && left.getAndDecrement() == 0) {
            if (crash) {
              throw new Crash();
            }
            throw new IOException("Connection lost");
          }
        });
    Throwable failure = catchThrowable(() -> writing.commit(io.configuration(), receipts));
    fs.inject(call -> {});
    if (!crash) {
      writing.abort(io.configuration());
      assertThat(read("/data/out").equals(OLD)).as("step %d", step).isEqualTo(failure != null);
    }
    return left.get() < 0;
  }
}
