package io.millrace.benchmarks.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A program of a job jar. {@link Catalog} lists them.
 *
 * @param program the argument after the jar: a main class, a name that the jar's own knows, or
 *     empty if the jar's own needs none
 * @param classPath jars or directories for {@code HADOOP_CLASSPATH}
 * @param arguments what follows the engine's {@code -D} options, such as {@code -libjars} and paths
 */
public record Workload(
    String name,
    Input input,
    Path jar,
    String program,
    Reader reader,
    List<Path> classPath,
    Arguments arguments) {
  /** Reduces a committed output to what must agree between engines. */
  public interface Reader {
    Answer read(Path output) throws IOException;
  }

  /** Tells a program where to read and write. */
  public interface Arguments {
    List<String> of(Path input, Path output);
  }

  /** A program that needs only its jar, and takes generic options, an input and an output. */
  public Workload(String name, Input input, Path jar, String program, Reader reader) {
    this(
        name,
        input,
        jar,
        program,
        reader,
        List.of(),
        (in, out) -> List.of(in.toString(), out.toString()));
  }

  /** A word count of 4 KB, at any scale. */
  public static Workload tiny(Path jars) {
    Path examples = jars.resolve("hadoop-mapreduce-examples.jar");
    return new Workload("tiny", new ZipfText(4096, 1), examples, "wordcount", ExactAnswer::read);
  }
}
