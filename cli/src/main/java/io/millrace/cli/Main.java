package io.millrace.cli;

import java.util.List;
import org.apache.hadoop.util.VersionInfo;

/** Runs the command that the first argument names. */
public final class Main {
  private static final List<Command> COMMANDS =
      List.of(
          new JarCommand(),
          new CompareCommand(),
          new ExampleCommand(),
          new ClassPathCommand(),
          new LocalClusterCommand(),
          new JobCommand(),
          new JobTrackerCommand(),
          new TaskTrackerCommand());

  private static final String HELP =
      """
      Usage: millrace COMMAND [ARGS]

      Runs Hadoop MapReduce jobs, unmodified, on the Millrace engine.

      Commands:
      %s
      A job's ARGS may begin with Hadoop's generic options (-D, -conf, -files, -libjars,
      -archives), as in -Dmillrace.mode=materialized.

      Environment:
        JAVA_HOME          The JDK to use, 17 or later
        HADOOP_CONF_DIR    Where core-site.xml, log4j.properties and the like are
        HADOOP_CLASSPATH   More jars and directories; DIR/* is every jar in DIR
        HADOOP_OPTS        JVM flags; a heap size or collector here replaces Millrace's
        HADOOP_USE_CLIENT_CLASSLOADER
                           If true, the driver prefers the job's libraries to Hadoop's
      """;

  private Main() {}

  /** As with the hadoop command, threads that a driver leaves running keep the process alive. */
  public static void main(String[] args) {
    try {
      Logging.configure();
      run(List.of(args));
    } catch (CommandException e) {
      System.err.println("millrace: " + e.getMessage());
      System.exit(e.exitCode());
    } catch (Throwable e) {
      System.err.print(FailureReport.of(e));
      System.exit(CommandException.FAILED);
    }
  }

  private static void run(List<String> args) throws Throwable {
    if (args.isEmpty()) {
      throw new CommandException(CommandException.FAILED, "no command given\n\n" + help().strip());
    }
    switch (args.get(0)) {
      case "--help", "-h", "help" -> System.out.print(help());
      case "--version", "version" -> System.out.println(version());
      default -> command(args.get(0)).run(args.subList(1, args.size()));
    }
  }

  private static Command command(String name) throws CommandException {
    for (Command command : COMMANDS) {
      if (command.name().equals(name)) {
        return command;
      }
    }
    throw new CommandException(
        CommandException.FAILED, "unknown command '" + name + "'; millrace --help lists them");
  }

  private static String help() {
    StringBuilder commands = new StringBuilder();
    for (Command command : COMMANDS) {
      commands.append(helpLine(command.name() + " " + command.arguments(), command.summary()));
    }
    commands.append(helpLine("--version", "Print the versions of Millrace, Hadoop and Java"));
    commands.append(helpLine("--help", "Print this text"));
    return HELP.formatted(commands);
  }

  private static String helpLine(String synopsis, String summary) {
    return String.format("  %-31s %s\n", synopsis, summary);
  }

  private static String version() {
    return String.format(
        "Millrace %s (Hadoop %s, Java %s)",
        Main.class.getPackage().getImplementationVersion(),
        VersionInfo.getVersion(),
        System.getProperty("java.version"));
  }
}
