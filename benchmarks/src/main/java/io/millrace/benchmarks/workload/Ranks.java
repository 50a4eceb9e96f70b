package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.jobs.Vertex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;

/**
 * PageRank's output. Vertices must come in the same files and order, with the same links. The order
 * of a key's values is unspecified, so links may be permuted and sums may differ in rounding.
 */
final class Ranks implements Answer {
  /** Relative to the expected rank. */
  private static final double TOLERANCE = 1e-9;

  private record Row(String part, int vertex, int linksHash, double rank) {
    boolean agreesWith(Row expected) {
      return part.equals(expected.part)
          && vertex == expected.vertex
          && linksHash == expected.linksHash
          && Math.abs(rank - expected.rank) <= TOLERANCE * expected.rank;
    }
  }

  private final List<Row> rows = new ArrayList<>();

  private Ranks() {}

  static Ranks read(Path output) throws IOException {
    Ranks ranks = new Ranks();
    Configuration conf = new Configuration();
    IntWritable id = new IntWritable();
    Vertex vertex = new Vertex();
    for (Path part : PartFiles.of(output)) {
      String name = part.getFileName().toString();
      var file = SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(part.toUri()));
      try (SequenceFile.Reader reader = new SequenceFile.Reader(conf, file)) {
        while (reader.next(id, vertex)) {
          Arrays.sort(vertex.links());
          ranks.rows.add(new Row(name, id.get(), Arrays.hashCode(vertex.links()), vertex.rank()));
        }
      }
    }
    return ranks;
  }

  @Override
  public Optional<String> differenceFrom(Answer expected) {
    List<Row> wanted = ((Ranks) expected).rows;
    if (rows.size() != wanted.size()) {
      return Optional.of(rows.size() + " vertices instead of " + wanted.size());
    }
    for (int i = 0; i < rows.size(); i++) {
      if (!rows.get(i).agreesWith(wanted.get(i))) {
        return Optional.of(rows.get(i) + " instead of " + wanted.get(i));
      }
    }
    return Optional.empty();
  }
}
