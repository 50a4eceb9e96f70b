package io.millrace.examples.tpch;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Write;
import io.millrace.examples.DataflowTool;
import java.util.List;

/** Runs one query, and writes the standard's columns in the standard's order. */
public final class Tpch extends DataflowTool {
  public static final String USAGE =
      """
      tpch [-Dkey=value...] [--explain] N TABLES OUT
          Runs TPC-H query 1, 3, 5, 6, 13, 18 or 21. TABLES is a folder of dbgen's .tbl files.""";

  private static final List<String> QUERIES = List.of("1", "3", "5", "6", "13", "18", "21");

  Tpch() {
    super(USAGE);
  }

  @Override
  protected boolean accepts(List<String> arguments) {
    return arguments.size() == 2 && QUERIES.contains(arguments.get(0));
  }

  @Override
  protected Write build(Dataflow flow, List<String> arguments, String out) {
    Tables tables = new Tables(flow, arguments.get(1));
    return switch (arguments.get(0)) {
      case "1" -> tabSeparated(Query1.over(tables), Query1.Row.class, out);
      case "3" -> tabSeparated(Query3.over(tables), Query3.Row.class, out);
      case "5" -> tabSeparated(Query5.over(tables), Query5.Row.class, out);
      case "6" -> tabSeparated(Query6.over(tables), Query6.Row.class, out);
      case "13" -> tabSeparated(Query13.over(tables), Query13.Row.class, out);
      case "18" -> tabSeparated(Query18.over(tables), Query18.Row.class, out);
      case "21" -> tabSeparated(Query21.over(tables), Query21.Row.class, out);
      default -> throw new IllegalArgumentException(arguments.get(0));
    };
  }

  public static void main(String[] args) {
    System.exit(new Tpch().run(args));
  }
}
