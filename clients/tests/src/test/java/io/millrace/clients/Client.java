package io.millrace.clients;

import io.millrace.cli.Terminal;
import java.nio.file.Path;
import java.util.List;

/**
 * What {@code hadoop jar} is given before a program's own arguments.
 *
 * @param program a jar, and a class or name if the jar needs one
 * @param classPath for {@code HADOOP_CLASSPATH}
 */
record Client(List<String> program, List<String> classPath) {
  private static final Path JOBS = Terminal.CHECKOUT.resolve("clients/jobs");
  static final String CONF = JOBS.resolve("src/main/conf").toString();

  static Client tool(String jar, String... classPath) {
    return new Client(List.of(built(jar)), List.of(classPath));
  }

  static Client job(String jar, Class<?> main) {
    return new Client(List.of(built(jar), main.getName()), List.of());
  }

  static Client example(String name) {
    return new Client(List.of(Terminal.HADOOP_EXAMPLES, name), List.of());
  }

  static String built(String name) {
    return JOBS.resolve("target").resolve(name).toString();
  }

  static Path script(String name) {
    return JOBS.resolve("src/main/scripts").resolve(name);
  }
}
