package io.millrace.examples;

import static io.millrace.dataflow.Aggregates.minLong;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.KeyedDataset;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.io.Lines;
import java.util.List;

/**
 * Connected components. Each vertex takes the least label among its neighbours and itself until no
 * label changes, which takes as many rounds as the graph is wide. The output has a line for each
 * vertex with its number, a tab and the least number in its component.
 */
public final class Components extends DataflowTool {
  static final String USAGE =
      """
      components [-Dkey=value...] [--explain] EDGES OUT
          Finds a graph's connected components. EDGES is as for pagerank, but undirected.""";

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Vertex(long[] neighbours, Offer own) {}

  private record Offer(long vertex, long label) {}

  Components() {
    super(USAGE);
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    Dataset<Edge> bothWays =
        Edge.read(flow, arguments.get(0)).flatMap(edge -> List.of(edge, edge.reversed()));
    KeyedDataset<Long, long[]> links = Links.of(bothWays);
    return links
        .mapEntries((vertex, neighbours) -> vertex)
        .iterate(Integer.MAX_VALUE, labels -> nextLabels(links, labels), Components::unchanged)
        .map((vertex, label) -> vertex + "\t" + label)
        .to(Lines.utf8().to(out));
  }

  private static KeyedDataset<Long, Long> nextLabels(
      KeyedDataset<Long, long[]> links, KeyedDataset<Long, Long> labels) {
    return links
        .join(labels.mapEntries(Offer::new), Vertex::new)
        .values()
        .mapMulti(Components::offer)
        .keyBy(Offer::vertex)
        .aggregate(minLong(Offer::label));
  }

  private static void offer(Vertex vertex, Emitter<Offer> offers) {
    offers.emit(vertex.own());
    long label = vertex.own().label();
    for (long neighbour : vertex.neighbours()) {
      // No vertex has a label above its own number.
      if (label < neighbour) {
        offers.emit(new Offer(neighbour, label));
      }
    }
  }

  private static boolean unchanged(
      KeyedDataset<Long, Long> before, KeyedDataset<Long, Long> after) {
    return before.join(after, Long::equals).values().filter(same -> !same).isEmpty();
  }

  public static void main(String[] args) {
    System.exit(new Components().run(args));
  }
}
