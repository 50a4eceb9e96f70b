package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.io.Compression;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The writing half of a file format. */
public interface FileWriter<T> extends Serializable {
  /** One open file. Closing it completes the file and closes the stream. */
  interface Rows<T> extends Closeable {
    void write(T row) throws IOException;
  }

  /** The class of the rows. */
  Class<T> type();

  /** Such as {@code .csv}, or empty. */
  String extension();

  /** Whether the format compresses inside its files. Otherwise its stream does, where asked to. */
  default boolean compressesItself() {
    return false;
  }

  /**
   * In the driver: refuses a write that cannot work, with a {@code DataflowException}.
   *
   * @param omitted the components that folder names hold, and files leave out
   * @param compression null unless the user chose one
   */
  default void check(Set<String> omitted, @Nullable Compression compression) {}

  Rows<T> open(
      OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope)
      throws IOException;
}
