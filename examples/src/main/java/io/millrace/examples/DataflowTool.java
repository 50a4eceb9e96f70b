package io.millrace.examples;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Write;
import io.millrace.dataflow.io.Csv;
import java.util.ArrayList;
import java.util.List;

/** A program that builds one dataflow from its command line, and runs or explains it. */
public abstract class DataflowTool {
  static final int WRONG_ARGUMENTS = 2;

  private final String usage;

  protected DataflowTool(String usage) {
    this.usage = usage;
  }

  /** Whether these suit the program. They are the arguments between the options and OUT. */
  protected boolean accepts(List<String> arguments) {
    return arguments.size() == 1;
  }

  /** Describes the work, given arguments that were accepted. */
  protected abstract Write build(Dataflow flow, List<String> arguments, String out);

  /** Returns the exit code. Hadoop's generic options come first, and {@code --explain} anywhere. */
  public final int run(String... commandLine) {
    List<String> words = new ArrayList<>(List.of(commandLine));
    boolean explain = words.remove("--explain");
    try (Dataflow flow = Dataflow.create(words.toArray(new String[0]))) {
      List<String> arguments = flow.arguments();
      int last = arguments.size() - 1;
      if (last < 0 || hasOption(arguments) || !accepts(arguments.subList(0, last))) {
        System.err.println("Usage: " + usage);
        return WRONG_ARGUMENTS;
      }
      Write result = build(flow, arguments.subList(0, last), arguments.get(last));
      if (explain) {
        System.out.print(flow.explain(result));
      } else {
        flow.run(result);
      }
      return 0;
    }
  }

  /** Rows without a header. Text that holds a tab, a quote or a line break is quoted. */
  public static <T> Write tabSeparated(Dataset<T> rows, Class<T> type, String out) {
    return rows.to(Csv.tabSeparated(type).noHeader().to(out));
  }

  /** A setting that says how often to iterate, by default ten times. */
  static int rounds(Dataflow flow, String key) {
    String wanted = flow.configuration().getTrimmed(key, "10");
    if (!isCount(wanted)) {
      throw new DataflowException(key + " must be from 1 to 999, not " + wanted);
    }
    return Integer.parseInt(wanted);
  }

  /** Whether the text is a number from 1 to 999. */
  static boolean isCount(String text) {
    return text.matches("[1-9][0-9]{0,2}");
  }

  private static boolean hasOption(List<String> arguments) {
    for (String argument : arguments) {
      if (argument.startsWith("-")) {
        return true;
      }
    }
    return false;
  }
}
