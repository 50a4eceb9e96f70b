package io.millrace.examples;

import org.apache.hadoop.util.ProgramDriver;

/** Runs the example that the first argument names, or lists them all. */
public final class Examples {
  private Examples() {}

  public static void main(String[] args) throws Throwable {
    ProgramDriver examples = new ProgramDriver();
    examples.addClass("wordcount", WordCount.class, "IN... OUT, counts the words in text files");
    examples.addClass(
        "pagerank", PageRank.class, "[--explain] EDGES OUT, ranks a graph's vertices");
    examples.addClass(
        "revenue", Revenue.class, "[--explain] CUSTOMERS ORDERS OUT, joins and sums by country");
    System.exit(examples.run(args));
  }
}
