package io.millrace.examples;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.io.LineParser;
import io.millrace.dataflow.io.Lines;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An edge of a graph whose vertices are numbers. */
record Edge(long source, long target) {
  /** Reads edge lists in any {@link TableLayout}, which may differ from file to file. */
  static Dataset<Edge> read(Dataflow flow, String path) {
    return flow.read(Lines.utf8().parse(new Parser(), path));
  }

  Edge reversed() {
    return new Edge(/* source= */ target, /* target= */ source);
  }

  private static final class Parser implements LineParser<Edge> {
    private static final long serialVersionUID = 1;

    /** So many always fit a long. */
    private static final int SAFE_DIGITS = 18;

    private TableLayout layout = TableLayout.PLAIN;

    @Override
    public int readTop(Top top) throws IOException {
      layout = TableLayout.find(top::nextLine, "source", "target");
      return layout.linesAbove();
    }

    @Override
    public @Nullable Edge parse(String line) {
      // Nearly every line is digits, a separator and digits, which needs no list of fields.
      int gap = line.indexOf(layout.separator());
      long left = digits(line, 0, gap);
      long right = digits(line, gap + 1, line.length());
      if (left < 0 || right < 0 || layout.width() != 2) {
        return parseFields(line);
      }
      return layout.first() == 0 ? new Edge(left, right) : new Edge(right, left);
    }

    private @Nullable Edge parseFields(String line) {
      try {
        List<String> fields = layout.fields(line);
        return fields.isEmpty()
            ? null
            : new Edge(
                TableLayout.wholeNumber(fields.get(layout.first())),
                TableLayout.wholeNumber(fields.get(layout.second())));
      } catch (BadRowException e) {
        throw new IllegalArgumentException(
            e.getMessage() + ". The columns are source and target", e);
      }
    }

    /** The number that a range spells in plain digits, or else -1. */
    private static long digits(String line, int from, int to) {
      if (to <= from || to - from > SAFE_DIGITS) {
        return -1;
      }
      long number = 0;
      for (int i = from; i < to; i++) {
        char digit = line.charAt(i);
        if (digit < '0' || digit > '9') {
          return -1;
        }
        number = number * 10 + (digit - '0');
      }
      return number;
    }
  }
}
