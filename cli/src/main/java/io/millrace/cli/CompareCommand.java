package io.millrace.cli;

import io.millrace.cli.compare.Comparison;
import java.util.List;

/** Runs a driver as {@code jar} does, and each of its jobs on stock Hadoop too. */
final class CompareCommand implements Command {
  private static final String HELP =
      """
      Usage: millrace compare JAR [MAIN] ARGS

      Runs the driver once, as "millrace jar" does; the real output is Millrace's. Each job that
      writes files is first run by stock Hadoop, in another process and into a temporary folder.
      A report on standard error gives both times, and the records and counters that differ.

      Tasks run twice, so side effects outside the output directory happen twice: a task that
      writes to a database, sends mail or calls a service does so once for each engine.

      The exit status is the driver's if that is not 0, else 1 if there is a real difference.
      """;

  @Override
  public String name() {
    return "compare";
  }

  @Override
  public String arguments() {
    return "JAR [MAIN] ARGS";
  }

  @Override
  public String summary() {
    return "As jar, and check each job against stock Hadoop; tasks run twice";
  }

  @Override
  public void run(List<String> args) throws Throwable {
    if (args.isEmpty()) {
      throw CommandException.usage(this);
    } else if (args.get(0).equals("--help")) {
      System.out.print(HELP);
    } else if (Comparison.joinAsDriver()) {
      new JarCommand().run(args);
    } else {
      System.exit(Comparison.supervise(List.of(Main.class.getName(), name()), args));
    }
  }
}
