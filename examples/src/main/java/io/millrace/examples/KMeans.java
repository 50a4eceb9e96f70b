package io.millrace.examples;

import static io.millrace.dataflow.Aggregates.all;
import static io.millrace.dataflow.Aggregates.count;
import static io.millrace.dataflow.Aggregates.mean;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.io.Csv;
import java.util.List;

/**
 * Lloyd's k-means in the plane. The centres start at K different points, and in each round move to
 * the mean of the points nearest to them; a centre that has none is dropped. The output has a line
 * for each cluster, in the order of the centres, with x, y and the number of points.
 */
public final class KMeans extends DataflowTool {
  static final String USAGE =
      """
      kmeans [-Dkmeans.iterations=10] [--explain] K POINTS OUT
          Finds K clusters, from 1 to 999. POINTS is CSV with the columns x and y.""";

  record Point(double x, double y) {
    Point {
      if (!Double.isFinite(x) || !Double.isFinite(y)) {
        throw new IllegalArgumentException("x and y must be finite");
      }
    }

    /** An order that has little to do with position, and is the same in every run. */
    long lot() {
      return (Double.hashCode(x) * 31L + Double.hashCode(y)) * 0x9E3779B97F4A7C15L;
    }
  }

  private record Cluster(double x, double y, long size) {}

  private record Member(int cluster, double x, double y) {}

  KMeans() {
    super(USAGE);
  }

  @Override
  protected boolean accepts(List<String> arguments) {
    return arguments.size() == 2 && isCount(arguments.get(0));
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    int k = Integer.parseInt(arguments.get(0));
    Dataset<Point> points = flow.read(Csv.of(Point.class).from(arguments.get(1))).cache();
    Dataset<Cluster> clusters =
        points
            .distinct()
            .top(k, Order.by(Point::lot).thenBy(point -> point))
            .map(point -> new Cluster(point.x(), point.y(), 0))
            .iterate(rounds(flow, "kmeans.iterations"), old -> recentre(points, old, k));
    return tabSeparated(clusters, Cluster.class, out);
  }

  /** The clusters come in order, so that a point between two always goes the same way. */
  private static Dataset<Cluster> recentre(Dataset<Point> points, Dataset<Cluster> old, int k) {
    return points
        .mapWith(old, KMeans::assign)
        .keyBy(Member::cluster)
        .aggregate(all(mean(Member::x), mean(Member::y), count(), Cluster::new))
        .values()
        .top(k, Order.natural());
  }

  private static Member assign(Point point, List<Cluster> clusters) {
    int nearest = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int i = 0; i < clusters.size(); i++) {
      double dx = clusters.get(i).x() - point.x();
      double dy = clusters.get(i).y() - point.y();
      double squared = dx * dx + dy * dy;
      if (squared < least) {
        least = squared;
        nearest = i;
      }
    }
    return new Member(nearest, point.x(), point.y());
  }

  public static void main(String[] args) {
    System.exit(new KMeans().run(args));
  }
}
