package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;

public class IterativeExamplesTest {
  @Rule public final Workspace work = new Workspace();

  @Test
  public void tenRoundsOfPageRankAgreeWithAPlainLoop() throws IOException {
    // Some vertices are only sources and some only targets; there are loops and repeated edges.
    Random random = new Random(1);
    List<Edge> edges =
        Stream.generate(() -> new Edge(random.nextInt(20), 5 + random.nextInt(20)))
            .limit(150)
            .toList();
    String text =
        edges.stream().map(e -> e.source() + "\t" + e.target()).collect(Collectors.joining("\n"));

    assertRanks(work.run(new PageRank(), work.file("edges", text)), plainRanks(edges));
  }

  private static Map<Long, Double> plainRanks(List<Edge> edges) {
    Map<Long, Integer> degrees = new HashMap<>();
    Map<Long, Double> ranks = new HashMap<>();
    for (Edge edge : edges) {
      degrees.merge(edge.source(), 1, Integer::sum);
      ranks.put(edge.source(), 1.0);
      ranks.put(edge.target(), 1.0);
    }
    for (int round = 0; round < 10; round++) {
      Map<Long, Double> shares = new HashMap<>(ranks);
      shares.replaceAll((vertex, rank) -> rank / degrees.getOrDefault(vertex, 1));
      ranks.replaceAll((vertex, rank) -> 0.15);
      for (Edge edge : edges) {
        ranks.merge(edge.target(), 0.85 * shares.getOrDefault(edge.source(), 0.0), Double::sum);
      }
    }
    return ranks;
  }

  private static void assertRanks(List<String> lines, Map<Long, Double> expected) {
    Map<Long, Double> ranks =
        lines.stream()
            .map(line -> line.split("\t"))
            .collect(Collectors.toMap(row -> Long.valueOf(row[0]), row -> Double.valueOf(row[1])));
    assertThat(ranks).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (vertex, rank) -> assertThat(ranks.get(vertex)).isCloseTo(rank, within(1e-12)));
  }

  @Test
  public void eachFileOfEdgesHasItsOwnLayout() throws IOException {
    work.file("edges/a", "\uFEFF# A small graph\r\nfrom;to\r\n\r\n\"1\"; 2\r\n");
    work.file("edges/b", "Links\nTarget,Source\n3,1\n");
    work.file("edges/c", "weight|source|target\n7|2|3");

    List<String> ranks =
        work.run(new PageRank(), "-Dpagerank.iterations=2", work.path("edges").toString());

    // After one round the ranks are 0.15, 0.575 and 1.425.
    assertRanks(ranks, Map.of(1L, 0.15, 2L, 0.21375, 3L, 0.7025));
  }

  @Test
  public void aBadEdgeIsReportedWithItsFileAndLine() throws IOException {
    String edges = work.file("edges", "1 2\n\n3 9223372036854775808\n");

    assertThatThrownBy(() -> work.run(new PageRank(), edges))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("edges, line 3: \"9223372036854775808\" is not a whole number");
  }

  @Test
  public void labelsSpreadBothWaysUntilNoneChanges() throws IOException {
    String edges = work.file("edges", "5 4\n5 9\n2 9\n2 8\n8 -1\n7 7\n30 20\n");

    assertThat(work.run(new Components(), edges))
        .containsExactlyInAnyOrder(
            "-1\t-1", "2\t-1", "4\t-1", "5\t-1", "8\t-1", "9\t-1", "7\t7", "20\t20", "30\t20");
  }

  @Test
  public void centresMoveToTheMeansOfTheirClusters() throws IOException {
    String points = work.file("points", "y,x\n0,0\n0,0\n3,3\n50,100\n52,101\n");

    assertThat(work.run(new KMeans(), "2", points))
        .containsExactly("1.0\t1.0\t3", "100.5\t51.0\t2");
  }
}
