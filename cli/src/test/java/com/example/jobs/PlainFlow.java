package com.example.jobs;

import io.millrace.dataflow.Dataflow;
import java.util.List;
import org.apache.hadoop.util.GenericOptionsParser;

/** Counts the words of IN into OUT from a plain main, and prints which loader its tasks had. */
public final class PlainFlow {
  private PlainFlow() {}

  public static void main(String[] args) throws Exception {
    GenericOptionsParser options = new GenericOptionsParser(args);
    try (Dataflow flow = Dataflow.create(options.getConfiguration())) {
      flow.readLines(options.getRemainingArgs()[0])
          .flatMap(line -> List.of(line.split(" ")))
          .keyBy(word -> word)
          .count()
          .map((word, count) -> word + "=" + count + " " + PlainFlow.class.getClassLoader())
          .writeLines(options.getRemainingArgs()[1]);
    }
  }
}
