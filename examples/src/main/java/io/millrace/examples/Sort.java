package io.millrace.examples;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.io.Lines;
import java.util.List;

/** Sorts lines by their bytes, within and across the part files. */
public final class Sort extends DataflowTool {
  static final String USAGE =
      """
      sort [-Dkey=value...] [--explain] IN OUT
          Sorts the lines of UTF-8 text files in byte order.""";

  Sort() {
    super(USAGE);
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    return flow.readLines(arguments.get(0)).sort().to(Lines.utf8().to(out));
  }

  public static void main(String[] args) {
    System.exit(new Sort().run(args));
  }
}
