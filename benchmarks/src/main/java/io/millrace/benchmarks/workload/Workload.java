package io.millrace.benchmarks.workload;

import java.io.IOException;
import java.nio.file.Path;

/** A program, its input, and the way to read its output. {@link Catalog} lists them. */
public record Workload(String name, Input input, Program program, Reader reader) {
  /** Reduces a committed output to what must agree between engines. */
  public interface Reader {
    Answer read(Path output) throws IOException;
  }
}
