package io.millrace.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.benchmarks.jobs.Vertex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class WorkloadTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void theSeedDeterminesAnInput() throws IOException {
    for (Input input :
        List.of(
            new ZipfText(1000, 1),
            new SortRecords(10),
            new SortLines(10),
            new Edges(10),
            new Visits(100))) {
      assertThat(generate(input, 1)).isEqualTo(generate(input, 1)).isNotEqualTo(generate(input, 2));
    }
  }

  @Test
  public void ranksMayDifferOnlyInRoundingAndTheOrderOfLinks() throws IOException {
    Ranks expected = ranks(7, 2.0, 1, 2);

    assertThat(ranks(7, 2.0 + 1e-12, 2, 1).differenceFrom(expected)).isEmpty();
    assertThat(ranks(7, 2.0 + 1e-6, 1, 2).differenceFrom(expected)).isPresent();
    assertThat(ranks(7, Double.NaN, 1, 2).differenceFrom(expected)).isPresent();
    assertThat(ranks(7, 2.0, 1, 3).differenceFrom(expected)).isPresent();
    assertThat(ranks(8, 2.0, 1, 2).differenceFrom(expected)).isPresent();
  }

  @Test
  public void workloadsAreSelectedByNameOrGroup() {
    Catalog catalog = new Catalog(folder.getRoot().toPath(), 1);

    assertThat(catalog.select(List.of("gzip", "headline", "tiny")))
        .extracting(Workload::name)
        .containsExactly("wordcount", "terasort", "pagerank", "tiny", "gzip");
    assertThatThrownBy(() -> catalog.select(List.of("zip")))
        .hasMessageContainingAll("[zip]", "everyday: ");
  }

  private byte[] generate(Input input, long seed) throws IOException {
    return Files.readAllBytes(input.prepare(folder.newFolder().toPath(), seed).resolve("part-0"));
  }

  private Ranks ranks(int id, double rank, int... links) throws IOException {
    Path output = folder.newFolder().toPath();
    Vertex vertex = new Vertex();
    vertex.set(rank, links);
    try (Writer writer =
        SequenceFile.createWriter(
            new Configuration(),
            Writer.file(new org.apache.hadoop.fs.Path(output.resolve("part-r-00000").toUri())),
            Writer.keyClass(IntWritable.class),
            Writer.valueClass(Vertex.class))) {
      writer.append(new IntWritable(id), vertex);
    }
    Files.createFile(output.resolve("_SUCCESS"));
    return Ranks.read(output);
  }
}
