package io.millrace.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.Rule;
import org.junit.Test;

public class CheckpointOnHdfsSlowTest {
  @Rule public final Flows flows = new Flows();

  @Test
  public void aCheckpointLiesOnHdfsUntilItsDataflowCloses() throws Exception {
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), flows.newFolder()).build()) {
      FileSystem hdfs = cluster.getFileSystem();
      try (Dataflow flow = flows.open("fs.defaultFS=" + hdfs.getUri())) {
        KeyedDataset<Long, Long> counts =
            flow.range(0, 300_000).keyBy(n -> n / 3).count().checkpoint();

        assertThat(counts.collect()).hasSize(100_000).allMatch(pair -> pair.value() == 3);
        assertThat(files(hdfs)).isNotEmpty().allMatch(file -> file.contains("/.millrace/"));
        counts.reduce(Long::sum).values().distinct().writeLines("/out");
        assertThat(flow.readLines("/out").collect()).containsExactly("3");
      }
      assertThat(files(hdfs)).containsExactly("/out/_SUCCESS", "/out/part-00000");
    }
  }

  private static List<String> files(FileSystem hdfs) throws IOException {
    List<String> files = new ArrayList<>();
    for (var all = hdfs.listFiles(new Path("/"), true); all.hasNext(); ) {
      files.add(all.next().getPath().toUri().getPath());
    }
    return files;
  }
}
