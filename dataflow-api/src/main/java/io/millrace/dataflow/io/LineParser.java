package io.millrace.dataflow.io;

import java.io.IOException;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A program's own format of one row a line, for {@link Lines#parse}. Each task has a copy. */
@FunctionalInterface
public interface LineParser<T> extends Serializable {
  /** The lines of a file, from its first. */
  interface Top {
    /** Null after the last. */
    @Nullable String nextLine() throws IOException;
  }

  /**
   * The row that a line holds, or null to skip the line.
   *
   * @throws IllegalArgumentException to make the line a {@link BadRow}, with the message as reason
   */
  @Nullable T parse(String line) throws Exception;

  /**
   * Called before each run of lines from one file, wherever that starts, so that the parser can
   * adapt to the file's header.
   *
   * @return how many of the lines that it has read are no rows, and must not be parsed
   */
  default int readTop(Top top) throws IOException {
    return 0;
  }
}
