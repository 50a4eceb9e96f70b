package io.millrace.benchmarks.workload;

import java.nio.file.Path;
import java.util.List;

/** What an engine is asked to run. */
public sealed interface Program {
  /** Tells a job where to read and write. */
  interface Arguments {
    List<String> of(Path input, Path output);
  }

  /**
   * The same Hadoop job on every engine.
   *
   * @param main the argument after the jar: a main class, a name that the jar's own knows, or empty
   *     if the jar's own needs none
   * @param classPath jars or directories for {@code HADOOP_CLASSPATH}
   * @param arguments what follows the engine's {@code -D} options, such as {@code -libjars} and
   *     paths
   */
  record JobJar(Path jar, String main, List<Path> classPath, Arguments arguments)
      implements Program {
    /** A job that needs only its jar, and takes generic options, an input and an output. */
    public JobJar(Path jar, String main) {
      this(jar, main, List.of(), (in, out) -> List.of(in.toString(), out.toString()));
    }
  }

  /**
   * One of Millrace's examples, which each peer has written in its own API.
   *
   * @param arguments what comes between the name and the paths
   * @param onJvmPeers false if only DuckDB is to run it beside Millrace
   */
  record Example(String name, List<String> arguments, boolean onJvmPeers) implements Program {}
}
