package io.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.math.Quantiles;
import io.millrace.benchmarks.workload.Catalog;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The options of {@code benchmarks/workflow}, and its race. */
@Command(
    name = "benchmarks/workflow",
    sortOptions = false,
    description = {
      "Times whole runs of \"bin/millrace example pagerank-workflow\", materialized and pipelined in turn,"
          + " on a MiniDFSCluster with one data node. Exits with 1 if a run fails or its part files"
          + " differ from the first run's. Scale 1 is a million vertices and ten million edges."
    })
public final class WorkflowBenchmark implements Callable<Integer> {
  private static final List<String> MODES = List.of("materialized", "pipelined");

  @Mixin final RaceOptions options = new RaceOptions();

  public static void main(String[] args) {
    System.exit(new CommandLine(new WorkflowBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    options.settle();
    Path edges =
        options.input(new Catalog(options.jars, options.scale).select(List.of("pagerank")).get(0));
    try (LoopbackHdfs nodes = new LoopbackHdfs(options.directory, 1)) {
      FileSystem hdfs = nodes.cluster.getFileSystem();
      hdfs.copyFromLocalFile(new org.apache.hadoop.fs.Path(edges.toUri()), onHdfs("/edges"));
      try (OutputStream out = hdfs.create(onHdfs("/one-edge"))) {
        out.write("1\t2\n".getBytes(UTF_8));
      }
      // Not counted: it lets the launcher build and make its caches, and warms the name node.
      var unused = time(hdfs, MODES.get(0), "/one-edge", "/warm");
      return race(hdfs);
    }
  }

  private int race(FileSystem hdfs) throws IOException, InterruptedException {
    List<List<Double>> seconds = List.of(new ArrayList<>(), new ArrayList<>());
    Set<HashCode> answers = new HashSet<>();
    for (int run = 0; run < options.runs; run++) {
      for (int mode = 0; mode < MODES.size(); mode++) {
        String output = "/" + MODES.get(mode) + "-" + run;
        double taken = time(hdfs, MODES.get(mode), "/edges", output);
        System.err.printf("%s: %.2f s%n", MODES.get(mode), taken);
        seconds.get(mode).add(taken);
        answers.add(digest(hdfs, output));
      }
    }
    double materialized = Quantiles.median().compute(seconds.get(0));
    double pipelined = Quantiles.median().compute(seconds.get(1));
    System.out.printf(
        "Scale %s, seed %d, median of %d, %d cores: materialized %.2f s, pipelined %.2f s, %.2fx."
            + " The part files %s.%n",
        options.scale,
        options.seed,
        options.runs,
        Runtime.getRuntime().availableProcessors(),
        materialized,
        pipelined,
        materialized / pipelined,
        answers.size() == 1 ? "are identical" : "DIFFER");
    return answers.size() == 1 ? 0 : 1;
  }

  private double time(FileSystem hdfs, String mode, String input, String output)
      throws IOException, InterruptedException {
    File log = options.directory.resolve("workflow-" + mode + ".log").toFile();
    ProcessBuilder command =
        new ProcessBuilder(
            options.checkout.resolve("bin/millrace").toString(),
            "example",
            "pagerank-workflow",
            "-Dfs.defaultFS=" + hdfs.getUri(),
            "-Ddfs.replication=1",
            "-Dmapreduce.job.reduces=2",
            "-Dmillrace.mode=" + mode,
            input,
            output);
    long start = System.nanoTime();
    if (command.redirectErrorStream(true).redirectOutput(log).start().waitFor() != 0) {
      throw new IOException("The " + mode + " run failed; see " + log);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static HashCode digest(FileSystem hdfs, String output) throws IOException {
    Hasher all = Hashing.sha256().newHasher();
    FileStatus[] parts = hdfs.globStatus(onHdfs(output + "/part-*"));
    if (parts.length == 0) {
      throw new IOException(output + " has no part files");
    }
    for (FileStatus part : parts) {
      try (InputStream in = hdfs.open(part.getPath())) {
        all.putString(part.getPath().getName(), UTF_8).putBytes(in.readAllBytes());
      }
    }
    return all.hash();
  }

  private static org.apache.hadoop.fs.Path onHdfs(String name) {
    return new org.apache.hadoop.fs.Path(name);
  }
}
