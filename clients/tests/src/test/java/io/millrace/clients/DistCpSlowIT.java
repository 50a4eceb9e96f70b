package io.millrace.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.millrace.cli.Terminal.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.junit.Before;
import org.junit.Test;

public class DistCpSlowIT extends Comparison {
  private static final Client DISTCP = Client.tool("hadoop-distcp.jar");

  private record Copy(Map<String, String> tree, List<String> counters) {
    static Copy of(Outcome run, Path output) throws IOException {
      return new Copy(treeOf(output), countersOf(run));
    }
  }

  @Before
  public void addOddFiles() throws IOException {
    terminal.write("in/deep/er/a name", "text");
    terminal.write("in/deep/empty", "");
    Files.createDirectory(terminal.path("in/hollow"));
  }

  @Test
  public void copiesALocalTree() throws Exception {
    Copy copy = agreed(Runner.ON_MILLRACE, DISTCP, "in OUT", Copy::of);

    assertThat(copy.tree()).isEqualTo(treeOf(terminal.path("in")));
    assertThat(copy.counters()).contains("Files Copied=5");
  }

  @Test
  public void copiesToHdfsUpdatesThereAndCopiesBack() throws Exception {
    try (MiniDFSCluster hdfs =
        new MiniDFSCluster.Builder(new Configuration(), terminal.newFolder()).build()) {
      String remote = hdfs.getURI() + "/OUT";
      // HDFS is the default file system for the first copy, as on a cluster.
      for (Runner runner : Runner.values()) {
        runner.run(
            terminal,
            DISTCP,
            "-fs %s %s %s".formatted(hdfs.getURI(), "\"file:" + terminal.path("in") + '"', remote));
      }
      terminal.write("in/1", "shorter");
      terminal.write("in/new", "new");
      Files.delete(terminal.path("in/2"));

      // A local file has no checksum that HDFS's could be compared with.
      List<String> counters =
          agreed(
              Runner.ON_MILLRACE,
              DISTCP,
              "-update -delete -skipcrccheck in " + remote,
              (run, out) -> countersOf(run));
      Copy back =
          agreed(Runner.ON_MILLRACE, DISTCP, "-strategy dynamic " + remote + " OUT", Copy::of);

      assertThat(counters).contains("Files Copied=2", "Files Skipped=3");
      assertThat(back.tree()).isEqualTo(treeOf(terminal.path("in")));
    }
  }

  /** The job's, which come last: the local runner lists each task's too. */
  private static List<String> countersOf(Outcome run) {
    return run.err()
        .substring(run.err().lastIndexOf("DistCp Counters"))
        .lines()
        .map(String::strip)
        .filter(line -> line.matches("(Files|Bytes) (Copied|Skipped|Expected)=\\d+"))
        .toList();
  }

  /** Every file's digest and every directory, but for Hadoop's checksum files. */
  private static Map<String, String> treeOf(Path root) throws IOException {
    Map<String, String> tree = new TreeMap<>();
    try (var paths = Files.walk(root)) {
      for (Path path : paths.filter(path -> !path.toString().endsWith(".crc")).toList()) {
        tree.put(
            root.relativize(path).toString(),
            Files.isDirectory(path)
                ? "a directory"
                : MoreFiles.asByteSource(path).hash(Hashing.sha256()).toString());
      }
    }
    return tree;
  }
}
