package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FileLayout;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.files.WriteMode;
import java.util.List;

/** A way to keep rows in files, on any Hadoop file system. Formats are immutable. */
public abstract class FileFormat<T> {
  FileFormat() {}

  /**
   * The rows in these files, folders or globs, in this order. A folder is read with its subfolders,
   * in the order of the names, leaving out those that start with {@code _} or {@code .}.
   */
  public final FileSource<T> from(String... paths) {
    return new FileSource<>(name(), reader(), List.of(paths), List.of());
  }

  /** A folder of such files to write. */
  public final FileSink<T> to(String directory) {
    FileLayout<T> layout = new FileLayout<>(writer(), List.of(), null);
    return new FileSink<>(name(), directory, layout, WriteMode.CREATE);
  }

  /** For plans and messages, such as {@code CSV}. */
  abstract String name();

  abstract FileReader<T> reader();

  abstract FileWriter<T> writer();
}
