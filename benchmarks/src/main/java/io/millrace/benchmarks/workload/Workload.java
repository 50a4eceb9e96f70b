package io.millrace.benchmarks.workload;

import io.millrace.benchmarks.jobs.PageRank;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A program of a job jar, which takes generic options, an input and an output.
 *
 * @param program the argument after the jar: a main class, or a name that the jar's own knows
 */
public record Workload(String name, Input input, Path jar, String program, Reader reader) {
  /** Reduces a committed output to what must agree between engines. */
  public interface Reader {
    Answer read(Path output) throws IOException;
  }

  /** Every workload. A scale of one gives the sizes that the published figures are for. */
  public static List<Workload> all(Path jars, double scale) {
    Path examples = jars.resolve("hadoop-mapreduce-examples.jar");
    Path jobs = jars.resolve("millrace-benchmarks-jobs.jar");
    Input words = new ZipfText(scaled(500_000_000, scale), 4);
    Input records = new SortRecords(scaled(10_000_000, scale));
    Input graph = new Edges(Math.toIntExact(scaled(1_000_000, scale)));
    return List.of(
        new Workload("wordcount", words, examples, "wordcount", ExactAnswer::read),
        new Workload("terasort", records, examples, "terasort", ExactAnswer::read),
        new Workload("pagerank", graph, jobs, PageRank.class.getName(), Ranks::read),
        tiny(jars));
  }

  /** A word count of 4 KB, at any scale. */
  public static Workload tiny(Path jars) {
    Path examples = jars.resolve("hadoop-mapreduce-examples.jar");
    return new Workload("tiny", new ZipfText(4096, 1), examples, "wordcount", ExactAnswer::read);
  }

  private static long scaled(long size, double scale) {
    return Math.max(100, Math.round(size * scale));
  }
}
