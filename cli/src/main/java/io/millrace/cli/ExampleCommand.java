package io.millrace.cli;

import java.util.ArrayList;
import java.util.List;

/** Runs a program of the bundled job jar, which the launcher names in a system property. */
final class ExampleCommand implements Command {
  @Override
  public String name() {
    return "example";
  }

  @Override
  public String arguments() {
    return "NAME [-Dk=v...] ARGS";
  }

  @Override
  public String summary() {
    return "Run a bundled program; with no name, list them";
  }

  @Override
  public void run(List<String> args) throws Throwable {
    List<String> jarArgs = new ArrayList<>(args);
    jarArgs.add(0, System.getProperty("io.millrace.examples"));
    new JarCommand().run(jarArgs);
  }
}
