package io.millrace.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;

/** A MiniDFSCluster in this process, whose data nodes have distinct host names. */
public final class LoopbackHdfs implements AutoCloseable {
  public final MiniDFSCluster cluster;
  private final File storage;

  /** Keeps its blocks under the directory until it is closed. */
  public LoopbackHdfs(Path directory, int dataNodes) throws IOException {
    // A data node reports its ordinary shutdown as an error.
    LogManager.getRootLogger().setLevel(Level.FATAL);
    storage = Files.createTempDirectory(Files.createDirectories(directory), "hdfs").toFile();
    cluster =
        new MiniDFSCluster.Builder(new Configuration(), storage)
            .numDataNodes(dataNodes)
            .hosts(IntStream.range(0, dataNodes).mapToObj(n -> host(n)).toArray(String[]::new))
            .build();
  }

  static String host(int dataNode) {
    return "node" + dataNode + ".localhost";
  }

  @Override
  public void close() throws IOException {
    cluster.close();
    FileUtils.deleteDirectory(storage);
  }
}
