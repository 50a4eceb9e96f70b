package io.millrace.cli.faults;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.Assert.assertThrows;

import com.google.common.base.Throwables;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.graph.Storage;
import io.millrace.core.tracker.AttemptOutcome;
import io.millrace.core.tracker.JobStatus;
import io.millrace.core.tracker.JobTracker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** One job of the {@link Script}, with its client in this process. */
final class Run implements AutoCloseable {
  static final int PRODUCING = 0;
  static final int CONSUMING = 1;

  private static final String PADDING = "x".repeat(120);
  private static final int FILE_BYTES = Script.RECORDS / Script.PRODUCERS * (PADDING.length() + 7);

  final Gates gates = new Gates();
  final Configuration conf;
  final Path directory;
  Path output;

  private final SharedCluster cluster;
  private final Api api;
  private final String name;
  private final CompletableFuture<List<Long>> counters = new CompletableFuture<>();

  Run(SharedCluster cluster, Api api, Storage mode) throws IOException {
    this.cluster = cluster;
    this.api = api;
    directory = cluster.newFolder().toPath();
    name = api + " " + mode + " " + directory.getFileName();
    output = directory.resolve("results/output");
    Files.createDirectories(output.getParent());
    Files.createDirectories(input(0).getParent());
    for (int producer = 0; producer < Script.PRODUCERS; producer++) {
      writeInput(producer, PADDING);
    }
    conf = cluster.daemons.clientConfiguration();
    conf.set("mapreduce.job.name", name);
    conf.set("millrace.mode", mode.name().toLowerCase(Locale.ROOT));
    conf.set("millrace.isolation", "loader");
    conf.setInt("mapreduce.input.fileinputformat.split.maxsize", FILE_BYTES);
    conf.setInt("mapreduce.client.completion.pollinterval", 50);
    conf.setBoolean("mapreduce.map.speculative", false);
    conf.setBoolean("mapreduce.reduce.speculative", false);
    conf.set("yarn.app.mapreduce.am.staging-dir", directory.resolve("exchange").toString());
    conf.set("fs.gated.impl", GatedFileSystem.class.getName());
    conf.setBoolean("fs.gated.impl.disable.cache", true);
    conf.setInt(Gate.PORT, gates.port());
  }

  Path input(int producer) {
    return directory.resolve("input/ids-" + producer);
  }

  void writeInput(int producer, String padding) throws IOException {
    Files.write(
        input(producer),
        IntStream.range(0, Script.RECORDS)
            .filter(id -> Script.producerOf(id) == producer)
            .mapToObj(id -> "%05d %s".formatted(id, padding))
            .toList());
  }

  /** Overwrites a file with other records of the same length. */
  void changeInput(int producer) throws IOException {
    writeInput(producer, PADDING.replace('x', 'y'));
  }

  Run start() {
    Daemons.start(
        name,
        () -> {
          try {
            counters.complete(api.run(conf, "file:" + input(0).getParent(), "gated:" + output));
            gates.noMoreSteps(new AssertionError(name + " succeeded after " + gates.reached(".*")));
          } catch (Exception | AssertionError e) {
            counters.completeExceptionally(e);
            gates.noMoreSteps(e);
          }
        });
    return this;
  }

  private JobTracker tracker() {
    return cluster.daemons.tracker();
  }

  /** The jobs that the jobtracker knows under this run's name. */
  List<JobStatus> jobs() throws IOException, InterruptedException {
    return tracker().jobs().stream().filter(job -> job.name().equals(name)).toList();
  }

  String id() throws IOException, InterruptedException {
    return jobs().stream().collect(onlyElement()).id();
  }

  /** Why the attempts of a stage that ended in this way did. */
  List<String> ended(int role, AttemptOutcome.Result how) throws IOException, InterruptedException {
    // A dataflow has a stage for its write before these two.
    int stage = jobs().get(0).stages().size() - 2 + role;
    return tracker().outcomes(id(), 0, Integer.MAX_VALUE).stream()
        .filter(outcome -> outcome.attempt().stage() == stage && outcome.result() == how)
        .map(AttemptOutcome::diagnostics)
        .toList();
  }

  int runsOf(String task) {
    return gates.reached(task + " start").size();
  }

  /** The files that hold the producers' pages, in either mode. */
  List<Path> pageFiles() throws IOException, InterruptedException {
    return scratchFiles().stream()
        .filter(file -> file.getFileName().toString().matches(".*\\.output\\d+|output\\d+-.*"))
        .toList();
  }

  private List<Path> scratchFiles() throws IOException, InterruptedException {
    List<Path> files = new ArrayList<>(filesIn(directory.resolve("exchange")));
    for (SharedCluster.Worker worker : cluster.workers) {
      files.addAll(filesIn(worker.scratch()));
    }
    String id = id();
    return files.stream().filter(file -> file.toString().contains(id)).toList();
  }

  /** Unlike {@code Files.walk}, it does not mind what vanishes meanwhile. */
  private static List<Path> filesIn(Path directory) {
    List<Path> found = new ArrayList<>();
    for (File file : com.google.common.io.Files.fileTraverser().breadthFirst(directory.toFile())) {
      if (file.isFile()) {
        found.add(file.toPath());
      }
    }
    return found;
  }

  /** Each file and directory in and beside the output, with its content. */
  Map<String, String> results() throws IOException {
    Map<String, String> found = new TreeMap<>();
    try (var all = Files.walk(output.getParent())) {
      for (Path path : all.skip(1).filter(path -> !path.equals(output)).toList()) {
        String content = Files.isDirectory(path) ? "" : Files.readString(path);
        found.put(output.relativize(path).toString(), content);
      }
    }
    return found;
  }

  /** Waits for the end, which must be one that a run without faults could have had. */
  void succeeds() throws Exception {
    assertThat(counters.get(Gates.PATIENCE_SECONDS, SECONDS))
        .as("counters of %s", name)
        .containsOnly((long) Script.RECORDS);
    Map<String, String> results = results();
    int filesOfATask = api == Api.MAPREDUCE ? 2 : 1;
    assertThat(results.keySet())
        .as(name)
        .contains("_SUCCESS")
        .hasSize(1 + Script.CONSUMERS * filesOfATask);
    List<String> lines = results.values().stream().flatMap(String::lines).toList();
    assertThat(lines.stream().mapToInt(line -> Script.field(line, 0)).sorted().toArray())
        .as("ids of %s", name)
        .isEqualTo(IntStream.range(0, Script.RECORDS).toArray());
    assertOneRunOfEach(lines, line -> Script.producerOf(Script.field(line, 0)), 1);
    assertOneRunOfEach(lines, line -> Script.field(line, 2), 3);
    assertThat(scratchFiles()).as("scratch of %s", name).isEmpty();
  }

  private void assertOneRunOfEach(List<String> lines, Function<String, Integer> task, int field) {
    var runs = groupingBy(task, mapping((String line) -> Script.field(line, field), toSet()));
    assertThat(lines.stream().collect(runs).values())
        .as("runs in the output of %s", name)
        .allMatch(ofOneTask -> ofOneTask.size() == 1);
  }

  /** Waits for the client to give up, and returns what it was told. */
  String refusal() {
    Throwable failure =
        assertThrows(
            name, ExecutionException.class, () -> counters.get(Gates.PATIENCE_SECONDS, SECONDS));
    return Throwables.getCausalChain(failure).toString();
  }

  /** The same for a job that ran, which must leave neither a marker nor scratch files. */
  String failure() throws Exception {
    String why = refusal();
    assertThat(results()).as(name).doesNotContainKey("_SUCCESS");
    assertThat(scratchFiles()).as("scratch of %s", name).isEmpty();
    return why;
  }

  /** Frees the cluster for the next test, also when this one has failed. */
  @Override
  public void close() throws IOException {
    try (gates) {
      for (JobStatus job : jobs()) {
        tracker().kill(job.id(), "The test is over");
        tracker().awaitEnd(job.id(), Duration.ofSeconds(Gates.PATIENCE_SECONDS));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
