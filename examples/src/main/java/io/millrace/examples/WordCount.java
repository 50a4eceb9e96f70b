package io.millrace.examples;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.function.Emitter;
import io.millrace.dataflow.io.Lines;
import java.util.List;

/** Writes each word of its input, a tab, and how often it occurs. White space separates words. */
public final class WordCount extends DataflowTool {
  static final String USAGE =
      """
      wordcount [-Dkey=value...] [--explain] IN... OUT
          Counts the words in UTF-8 text files.""";

  WordCount() {
    super(USAGE);
  }

  @Override
  protected boolean accepts(List<String> inputs) {
    return !inputs.isEmpty();
  }

  @Override
  protected Write build(Dataflow flow, List<String> inputs, String out) {
    return flow.readLines(inputs.toArray(new String[0]))
        .mapMulti(WordCount::words)
        .keyBy(word -> word)
        .count()
        .map((word, count) -> word + "\t" + count)
        .to(Lines.utf8().to(out));
  }

  private static void words(String line, Emitter<String> words) {
    int start = 0;
    for (int end = 0; end <= line.length(); end++) {
      if (end == line.length() || isSpace(line.charAt(end))) {
        if (end > start) {
          words.emit(line.substring(start, end));
        }
        start = end + 1;
      }
    }
  }

  private static boolean isSpace(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f';
  }

  public static void main(String[] args) {
    System.exit(new WordCount().run(args));
  }
}
