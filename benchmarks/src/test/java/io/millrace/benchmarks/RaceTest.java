package io.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.benchmarks.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RaceTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** An engine that is a shell script, run in the directory that {@code out} belongs in. */
  private static Engine script(String name, String script) {
    return new Engine(
        name, name.equals("peer"), List.of("sh", "-c", "mkdir out; cd out; " + script), List.of());
  }

  @Test
  public void onlyRunsThatCommitTheFirstAnswerHaveATime() throws Exception {
    Path directory = folder.getRoot().toPath();
    List<Engine> engines =
        List.of(
            script("peer", "echo a > part-0; touch _SUCCESS"),
            script("same", "echo a > part-0; touch _SUCCESS"),
            script("other", "echo b > part-0; touch _SUCCESS"),
            script("renamed", "echo a > part-1; touch _SUCCESS"),
            script("uncommitted", "echo a > part-0"),
            script("failing", "echo a > part-0; touch _SUCCESS; exit 3"));

    List<Result> results = new Race(Workload.tiny(directory), directory, directory).run(engines, 2);

    assertThat(results)
        .extracting(r -> r.seconds().getCount())
        .containsExactly(2L, 2L, 0L, 0L, 0L, 0L);
    assertThat(Table.rows("tiny", results).lines())
        .satisfiesExactly(
            row -> assertThat(row).endsWith("1.00x |"),
            row -> assertThat(row).endsWith("x |"),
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

    assertThat(Table.rows("w", List.of(peer, ours))).contains("1.00 - 4.00", "5.00x");
  }
}
