package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.io.VisitFormat.Visit;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FilesOnHdfsSlowTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void writesOverwritesAndReadsWithTheBlocksHosts() throws Exception {
    IoFixture io = new IoFixture().splitEvery(1 << 20);
    io.configuration().setLong("dfs.blocksize", 1 << 20);
    try (MiniDFSCluster cluster =
        new MiniDFSCluster.Builder(new Configuration(), folder.newFolder()).build()) {
      FileSystem hdfs = cluster.getFileSystem();
      String lines = hdfs.getUri() + "/data/lines";
      List<String> rows = IntStream.range(0, 300_000).mapToObj(i -> "row " + i).toList();
      io.write(Lines.utf8().to(lines), List.of("old"));
      hdfs.setPermission(new Path(lines), new FsPermission("700"));
      io.write(Lines.utf8().to(lines).overwrite(), rows);

      FileSource<String> source = Lines.utf8().from(lines + "/part-*");
      List<Split> splits = source.split(io);
      assertThat(splits).hasSize(3).allMatch(split -> split.hosts().equals(List.of("127.0.0.1")));
      assertThat(io.read(source, splits)).isEqualTo(rows);
      assertThat(hdfs.getFileStatus(new Path(lines)).getPermission()).hasToString("rwx------");

      FileSystem.setDefaultUri(io.configuration(), hdfs.getUri());
      FileSink<Visit> visits = new VisitFormat().to("/data/visits").partitionBy("city");
      Visit kept = new Visit(1, "10:30/x", null);
      Visit fresh = new Visit(3, "", null);
      io.write(visits.compress(Compression.GZIP), List.of(kept, new Visit(2, "", null)));
      io.write(visits.overwritePartitions(), List.of(fresh));

      assertThat(io.read(new VisitFormat().from("/data/visits"))).containsExactly(fresh, kept);
      assertThat(hdfs.listStatus(new Path("/data"))).hasSize(2);
      assertThat(hdfs.listStatus(new Path("/data/visits"))).hasSize(3);
    }
  }
}
