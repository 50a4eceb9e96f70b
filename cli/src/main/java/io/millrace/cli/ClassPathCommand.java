package io.millrace.cli;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** Prints the class path that the launcher gave this JVM, fit for use from any directory. */
final class ClassPathCommand implements Command {
  @Override
  public String name() {
    return "classpath";
  }

  @Override
  public String arguments() {
    return "";
  }

  @Override
  public String summary() {
    return "Print the class path, to compile or run against";
  }

  @Override
  public void run(List<String> args) throws CommandException {
    // Wildcards are always expanded, which is what "hadoop classpath --glob" asks for.
    if (!args.isEmpty() && !args.equals(List.of("--glob"))) {
      throw CommandException.usage(this);
    }
    StringJoiner absolute = new StringJoiner(File.pathSeparator);
    for (String entry :
        Splitter.on(File.pathSeparatorChar).split(System.getProperty("java.class.path"))) {
      absolute.add(Path.of(entry).toAbsolutePath().toString());
    }
    System.out.println(absolute);
  }
}
