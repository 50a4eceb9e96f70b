package io.millrace.examples;

import io.millrace.examples.tpch.Tpch;
import java.util.Arrays;

/** Runs the example that the first argument names, or lists them all. */
public final class Examples {
  /** Constants, which the compiler copies here: only the example that runs is loaded. */
  private static final String[] USAGES = {
    WordCount.USAGE,
    Sort.USAGE,
    PageRank.USAGE,
    Tpch.USAGE,
    KMeans.USAGE,
    Components.USAGE,
    Sessions.USAGE,
    Domains.USAGE,
    ClassicWordCount.USAGE,
    PageRankWorkflow.USAGE,
    Revenue.USAGE
  };

  private Examples() {}

  public static void main(String[] args) throws Exception {
    String name = args.length == 0 ? "" : args[0];
    String[] rest = args.length == 0 ? args : Arrays.copyOfRange(args, 1, args.length);
    switch (name) {
      case "wordcount" -> WordCount.main(rest);
      case "sort" -> Sort.main(rest);
      case "pagerank" -> PageRank.main(rest);
      case "tpch" -> Tpch.main(rest);
      case "kmeans" -> KMeans.main(rest);
      case "components" -> Components.main(rest);
      case "sessions" -> Sessions.main(rest);
      case "domains" -> Domains.main(rest);
      case "wordcount-classic" -> ClassicWordCount.main(rest);
      case "pagerank-workflow" -> PageRankWorkflow.main(rest);
      case "revenue" -> Revenue.main(rest);
      default -> {
        System.out.println(name.isEmpty() ? "Name an example:" : "No example is " + name + ":");
        System.out.print(String.join("\n", USAGES).indent(2));
        System.exit(DataflowTool.WRONG_ARGUMENTS);
      }
    }
  }
}
