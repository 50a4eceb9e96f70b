package io.millrace.cli;

/** A command line that cannot be carried out. The message is all that the user needs to see. */
final class CommandException extends Exception {
  private static final long serialVersionUID = 1;

  /** What the hadoop command gives for a missing jar or missing arguments. */
  static final int CANNOT_START = 255;

  static final int FAILED = 1;

  private final int exitCode;

  CommandException(int exitCode, String message) {
    super(message);
    this.exitCode = exitCode;
  }

  static CommandException usage(Command command) {
    return new CommandException(
        CANNOT_START, ("usage: millrace " + command.name() + " " + command.arguments()).strip());
  }

  int exitCode() {
    return exitCode;
  }
}
