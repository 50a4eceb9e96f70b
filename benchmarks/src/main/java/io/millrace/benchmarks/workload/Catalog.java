package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.jobs.OldApiWordCount;
import io.millrace.benchmarks.jobs.PageRank;
import io.millrace.benchmarks.jobs.Sessions;
import io.millrace.benchmarks.jobs.TimeOnPage;
import io.millrace.benchmarks.workload.Program.Example;
import io.millrace.benchmarks.workload.Program.JobJar;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Every workload, in groups. A scale of one gives the sizes that the published figures are for. */
public final class Catalog {
  /** The group that runs when none is named. */
  public static final String HEADLINE = "headline";

  private static final Input TINY_TEXT = new ZipfText(4096, 1);

  private final Path jars;
  private final Path examples;
  private final Path jobs;
  private final double scale;

  public Catalog(Path jars, double scale) {
    this.jars = jars;
    this.examples = jars.resolve("hadoop-mapreduce-examples.jar");
    this.jobs = jars.resolve("millrace-benchmarks-jobs.jar");
    this.scale = scale;
  }

  public Map<String, List<Workload>> groups() {
    Map<String, List<Workload>> groups = new LinkedHashMap<>();
    groups.put(HEADLINE, headline());
    groups.put("everyday", everyday());
    groups.put("clients", clients());
    groups.put("dataflow", dataflow());
    groups.put("tpch", tpch());
    return groups;
  }

  /**
   * The workloads that have one of the names, or are in a group that has.
   *
   * @throws IllegalArgumentException if a name is unknown
   */
  public List<Workload> select(List<String> names) {
    Set<String> unknown = new LinkedHashSet<>(names);
    List<Workload> selected = new ArrayList<>();
    groups()
        .forEach(
            (group, workloads) -> {
              unknown.remove(group);
              for (Workload workload : workloads) {
                if (unknown.remove(workload.name()) || names.contains(group)) {
                  selected.add(workload);
                }
              }
            });
    if (!unknown.isEmpty()) {
      throw new IllegalArgumentException(
          "unknown workloads " + unknown + "; there are\n" + listing());
    }
    return selected;
  }

  /** A line for each group, with the names of its workloads. */
  public String listing() {
    StringJoiner lines = new StringJoiner("\n");
    groups()
        .forEach(
            (group, workloads) ->
                lines.add(
                    group
                        + ": "
                        + String.join(", ", workloads.stream().map(Workload::name).toList())));
    return lines.toString();
  }

  /** A word count of 4 KB, at any scale, of the same kind as the given program. */
  public Workload tiny(Program like) {
    return like instanceof JobJar ? tinyJob() : tinyExample();
  }

  /** A word count of sixty files, for a cluster to spread. */
  public Workload manyMaps() {
    return wordCount("many-maps", new ZipfText(scaled(60_000_000), 60));
  }

  private Workload tinyJob() {
    return wordCount("tiny", TINY_TEXT);
  }

  private Workload tinyExample() {
    return new Workload("df-tiny", TINY_TEXT, example("wordcount"), Lines::readInAnyOrder);
  }

  private List<Workload> headline() {
    return List.of(
        wordCount("wordcount", new ZipfText(scaled(500_000_000), 4)),
        new Workload(
            "terasort",
            new SortRecords(scaled(10_000_000)),
            new JobJar(examples, "terasort"),
            ExactAnswer::read),
        new Workload(
            "pagerank",
            new Edges(count(1_000_000)),
            new JobJar(jobs, PageRank.class.getName()),
            Ranks::read),
        tinyJob());
  }

  /** Jobs as most users write them, with no thought for speed. */
  private List<Workload> everyday() {
    Input words = new ZipfText(scaled(120_000_000), 4);
    int smallFiles = count(5000);
    return List.of(
        own("old-api", words, OldApiWordCount.class),
        own("custom-key", new Visits(count(4_000_000)), TimeOnPage.class),
        own("secondary-sort", new Visits(count(8_000_000)), Sessions.class),
        wordCount("gzip", new Gzipped(words)),
        wordCount("small-files", new ZipfText(4096L * smallFiles, smallFiles)));
  }

  private List<Workload> clients() {
    Clients clients = new Clients(jars.resolve("../../clients/jobs").normalize());
    int files = count(200);
    return List.of(
        clients.streaming(new ZipfText(scaled(60_000_000), 4)),
        clients.distCp(new ZipfText(100_000L * files, files)),
        clients.pig(new Visits(count(100_000))),
        clients.job("crunch", "CrunchVisits", new Visits(count(600_000))),
        clients.job("avro", "AvroVisits", new Visits(count(2_000_000))),
        clients.job("parquet", "ParquetVisits", new Visits(count(4_000_000))));
  }

  /** Each engine's own API. */
  private List<Workload> dataflow() {
    return List.of(
        new Workload(
            "df-wordcount",
            new ZipfText(scaled(500_000_000), 4),
            example("wordcount"),
            Lines::readInAnyOrder),
        new Workload(
            "df-sort", new SortLines(scaled(10_000_000)), example("sort"), Lines::readSorted),
        new Workload(
            "df-pagerank", new Edges(count(1_000_000)), example("pagerank"), Rows::readInAnyOrder),
        query("df-q", 1, true),
        query("df-q", 3, true),
        tinyExample());
  }

  /** Every query that the examples have, to show that the answers agree with DuckDB's. */
  private List<Workload> tpch() {
    return IntStream.of(1, 3, 5, 6, 13, 18, 21).mapToObj(n -> query("q", n, false)).toList();
  }

  private Workload query(String prefix, int number, boolean onJvmPeers) {
    Example query = new Example("tpch", List.of(Integer.toString(number)), onJvmPeers);
    return new Workload(prefix + number, new TpchTables(scale), query, Rows::readInOrder);
  }

  private static Example example(String name) {
    return new Example(name, List.of(), true);
  }

  private Workload wordCount(String name, Input text) {
    return new Workload(name, text, new JobJar(examples, "wordcount"), ExactAnswer::read);
  }

  private Workload own(String name, Input input, Class<?> main) {
    return new Workload(name, input, new JobJar(jobs, main.getName()), ExactAnswer::read);
  }

  private long scaled(long size) {
    return Math.max(100, Math.round(size * scale));
  }

  private int count(int size) {
    return Math.toIntExact(scaled(size));
  }
}
