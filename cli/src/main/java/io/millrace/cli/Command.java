package io.millrace.cli;

import java.util.List;

/** What the first argument of {@code bin/millrace} selects. {@link Main} lists them. */
interface Command {
  String name();

  /** The arguments, as the help shows them. */
  String arguments();

  String summary();

  /** Returns on success. Whatever a user's program throws passes through. */
  void run(List<String> args) throws Throwable;
}
