package io.millrace.examples;

import static io.millrace.dataflow.Aggregates.sumDouble;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.io.Lines;
import java.util.List;

/**
 * Every vertex starts at 1, and in each round gets 0.15 plus 0.85 of the shares that it receives. A
 * vertex shares its rank equally among its edges, repeated ones and loops included. The output has
 * a line for each vertex with its number, a tab and its rank.
 */
public final class PageRank extends DataflowTool {
  static final String USAGE =
      """
      pagerank [-Dpagerank.iterations=10] [--explain] EDGES OUT
          Ranks a graph's vertices. Each line of EDGES has two numbers, source and target.""";

  private static final double BASE_RANK = 0.15;
  private static final double DAMPING = 0.85;

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Vertex(long[] targets, double rank) {}

  private record Share(long target, double amount) {}

  PageRank() {
    super(USAGE);
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    KeyedDataset<Long, long[]> links = Links.of(Edge.read(flow, arguments.get(0)));
    return links
        .mapValues(targets -> 1.0)
        .iterate(rounds(flow, "pagerank.iterations"), ranks -> nextRanks(links, ranks))
        .fullJoin(links, (rank, targets) -> rank.orElse(BASE_RANK))
        .map((vertex, rank) -> vertex + "\t" + rank)
        .to(Lines.utf8().to(out));
  }

  /** A vertex that nothing links to is left out of the ranks, and has the base rank. */
  private static KeyedDataset<Long, Double> nextRanks(
      KeyedDataset<Long, long[]> links, KeyedDataset<Long, Double> ranks) {
    return links
        .leftJoin(ranks, (targets, rank) -> new Vertex(targets, rank.orElse(BASE_RANK)))
        .values()
        .mapMulti(PageRank::share)
        .keyBy(Share::target)
        .aggregate(sumDouble(Share::amount))
        .mapValues(received -> BASE_RANK + DAMPING * received);
  }

  private static void share(Vertex vertex, Emitter<Share> shares) {
    double amount = vertex.rank() / vertex.targets().length;
    for (long target : vertex.targets()) {
      shares.emit(new Share(target, amount));
    }
  }

  public static void main(String[] args) {
    System.exit(new PageRank().run(args));
  }
}
