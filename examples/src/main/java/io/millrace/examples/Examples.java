package io.millrace.examples;

import org.apache.hadoop.util.ProgramDriver;

/** Runs the example that the first argument names, or lists them all. */
public final class Examples {
  private Examples() {}

  public static void main(String[] args) throws Throwable {
    ProgramDriver examples = new ProgramDriver();
    examples.addClass("wordcount", WordCount.class, "IN... OUT, counts the words in text files");
    System.exit(examples.run(args));
  }
}
