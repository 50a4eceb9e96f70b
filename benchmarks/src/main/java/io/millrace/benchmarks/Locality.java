package io.millrace.benchmarks;

import io.millrace.benchmarks.workload.Answer;
import io.millrace.benchmarks.workload.Workload;
import io.millrace.cli.RealDaemons;
import io.millrace.cli.RealDaemons.Daemon;
import io.millrace.cluster.worker.NetworkMeter;
import io.millrace.core.tracker.JobStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.server.datanode.DataNode;

/**
 * Runs a job with placement on and off, on three hosts that each have a data node, a tasktracker
 * and the only replica of a third of the input. The hosts are names for this machine.
 */
final class Locality {
  private static final int HOSTS = 3;

  /** Network bytes are those of blocks and pages that a task read from another host. */
  record Run(int maps, int localMaps, long networkBytes, Answer answer) {
    @Override
    public String toString() {
      return "%d of %d maps data-local, %,d bytes over the network"
          .formatted(localMaps, maps, networkBytes);
    }
  }

  record Outcome(Run placed, Run unplaced) {}

  private final Path checkout;
  private final Workload workload;
  private final Path directory;

  /** The directory is for it alone. */
  Locality(Path checkout, Workload workload, Path directory) {
    this.checkout = checkout;
    this.workload = workload;
    this.directory = directory;
  }

  /**
   * Runs the workload on a copy of this input.
   *
   * @throws IOException if a run fails, or the two give different answers
   */
  Outcome measure(Path input) throws IOException, InterruptedException {
    try (LoopbackHdfs hdfs = new LoopbackHdfs(directory, HOSTS);
        RealDaemons daemons =
            new RealDaemons(checkout, directory, "-Xmx512m -XX:TieredStopAtLevel=1")) {
      spread(input, hdfs);
      Daemon jobTracker = daemons.startJobTracker();
      List<Daemon> workers = new ArrayList<>();
      for (int host = 0; host < HOSTS; host++) {
        workers.add(daemons.startTaskTracker("-Dmillrace.host=" + LoopbackHdfs.host(host)));
      }
      awaitJoins(workers, 1);
      Run placed = run("placed", hdfs, daemons);

      jobTracker.kill();
      daemons.startJobTracker("-Dmillrace.locality=false");
      awaitJoins(workers, 2);
      Run unplaced = run("unplaced", hdfs, daemons);

      Optional<String> difference = unplaced.answer().differenceFrom(placed.answer());
      if (difference.isPresent()) {
        throw new IOException("Placement has changed the answer: " + difference.get());
      }
      return new Outcome(placed, unplaced);
    }
  }

  private static void awaitJoins(List<Daemon> workers, int count) throws InterruptedException {
    for (Daemon worker : workers) {
      worker.awaitJoin(count);
    }
  }

  /** A third of the files in a row go to each host, so that taking turns finds few at home. */
  private static void spread(Path input, LoopbackHdfs hdfs) throws IOException {
    List<Path> files;
    try (Stream<Path> listing = Files.list(input)) {
      files = listing.sorted().toList();
    }
    for (int i = 0; i < files.size(); i++) {
      DataNode node = hdfs.cluster.getDataNodes().get(i * HOSTS / files.size());
      try (OutputStream out =
          hdfs.cluster
              .getFileSystem()
              .createFile(new org.apache.hadoop.fs.Path("/in/" + files.get(i).getFileName()))
              .recursive()
              .replication((short) 1)
              .favoredNodes(new InetSocketAddress[] {node.getXferAddress()})
              .build()) {
        Files.copy(files.get(i), out);
      }
    }
  }

  private Run run(String name, LoopbackHdfs hdfs, RealDaemons daemons)
      throws IOException, InterruptedException {
    DistributedFileSystem files = hdfs.cluster.getFileSystem();
    Millrace client =
        Millrace.on(daemons, name, checkout, "fs.defaultFS=" + files.getUri(), "dfs.replication=1");
    List<String> command = client.command(workload.program(), Path.of("/in"), Path.of("/" + name));
    var unused = client.measure(command, directory, directory.resolve(name + ".log"));

    Path output = directory.resolve(name);
    FileUtil.copy(
        files, new org.apache.hadoop.fs.Path("/" + name), output.toFile(), false, files.getConf());
    Answer answer = workload.reader().read(output);
    FileUtils.deleteDirectory(output.toFile());

    JobStatus job =
        Collections.max(daemons.tracker().jobs(), Comparator.comparing(JobStatus::startMillis));
    long bytes =
        daemons.tracker().counters(job.id()).stream()
            .filter(c -> c.group().equals(NetworkMeter.GROUP) && c.name().equals("NETWORK_BYTES"))
            .findFirst()
            .orElseThrow()
            .value();
    JobStatus.StageStatus maps = job.stages().get(0);
    return new Run(maps.launched(), maps.hostLocal(), bytes, answer);
  }
}
