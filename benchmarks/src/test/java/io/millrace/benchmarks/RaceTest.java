package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.Engine.Role;
import io.millrace.benchmarks.workload.Catalog;
import io.millrace.benchmarks.workload.Program;
import io.millrace.benchmarks.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RaceTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** An engine that is a shell script, run in the directory that {@code out} belongs in. */
  private record Script(String name, Role role, String script) implements Engine {
    @Override
    public boolean runs(Program program) {
      return true;
    }

    @Override
    public List<String> command(Program program, Path input, Path output) {
      return List.of("sh", "-c", "mkdir out; cd out; " + script);
    }
  }

  private static Engine script(String name, String script) {
    return new Script(name, name.startsWith("peer") ? Role.JVM_PEER : Role.MILLRACE, script);
  }

  private List<Result> race(List<Engine> engines, double slowest) throws Exception {
    Path directory = folder.getRoot().toPath();
    Workload tiny = new Catalog(directory, 1).select(List.of("tiny")).get(0);
    RunLog log = new RunLog(directory.resolve("runs.tsv"), 1, 7);
    return new Race(tiny, directory, directory, log).run(engines, 2, slowest);
  }

  @Test
  public void onlyJvmPeersAboveTheLimitAreDroppedAndEveryRunIsLogged() throws Exception {
    String answer = "echo a > part-0; touch _SUCCESS";
    List<Engine> engines =
        List.of(
            script("peer", answer),
            script("peer-failing", "exit 3"),
            new Script("native", Role.NATIVE_PEER, answer),
            script("ours", answer));

    assertThat(race(engines, 1.5).get(0).dropped()).isFalse();
    // A limit below one puts every time above it, whatever the machine's load.
    List<Result> results = race(engines, 0);

    assertThat(results).extracting(r -> r.seconds().getCount()).containsExactly(1L, 0L, 2L, 2L);
    assertThat(Table.rows("tiny", results)).containsOnlyOnce("single run");
    assertThat(Files.readAllLines(folder.getRoot().toPath().resolve("runs.tsv")))
        .hasSize(1 + 7 + 6)
        .allSatisfy(line -> assertThat(line.split("\t", -1)).hasSize(9))
        .anySatisfy(line -> assertThat(line).contains("tiny\tpeer-failing\t\t\t\tfailed"));
  }

  @Test
  public void onlyRunsThatCommitTheFirstAnswerHaveATime() throws Exception {
    List<Engine> engines =
        List.of(
            script("peer", "echo a > part-0; touch _SUCCESS"),
            script("same", "echo a > part-0; touch _SUCCESS"),
            script("other", "echo b > part-0; touch _SUCCESS"),
            script("renamed", "echo a > part-1; touch _SUCCESS"),
            script("uncommitted", "echo a > part-0"),
            script("failing", "echo a > part-0; touch _SUCCESS; exit 3"));

    List<Result> results = race(engines, Double.POSITIVE_INFINITY);

    assertThat(results)
        .extracting(r -> r.seconds().getCount())
        .containsExactly(2L, 2L, 0L, 0L, 0L, 0L);
    assertThat(Table.rows("tiny", results).lines())
        .satisfiesExactly(
            row -> assertThat(row).contains("1.00x |"),
            row -> assertThat(row).contains("x |"),
            row -> assertThat(row).contains("none", "different answer"),
            row -> assertThat(row).contains("none", "different answer"),
            row -> assertThat(row).contains("none", "no _SUCCESS"),
            row -> assertThat(row).contains("none", "exit code 3"));
  }

  @Test
  public void ratioIsThePeersMedianOverOurs() {
    Result peer = new Result(script("peer", ""));
    Result ours = new Result(script("ours", ""));
    List.of(9.0, 30.0, 10.0).forEach(seconds -> peer.add(new Measurement(seconds, 1, 1)));
    List.of(4.0, 1.0, 2.0).forEach(seconds -> ours.add(new Measurement(seconds, 1, 1)));

    Result duckDb = new Result(new Script("duckdb", Role.NATIVE_PEER, ""));
    duckDb.add(new Measurement(1, 1, 1));

    assertThat(Table.rows("w", List.of(duckDb, peer, ours)).lines())
        .last()
        .asString()
        .containsSubsequence("1.00 - 4.00", "5.00x", "0.50x");
  }
}
