package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FileLayout;
import io.millrace.dataflow.internal.files.FileWriting;
import io.millrace.dataflow.internal.files.WriteMode;
import io.millrace.dataflow.internal.io.Writing;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * A folder to write, made by {@link FileFormat#to}. Immutable: each option returns a changed copy.
 *
 * <p>The files are named {@code part-00000} and so on, in the dataset's order. They appear with an
 * empty {@code _SUCCESS} once all are complete. The folder must be missing or empty, unless it is
 * to be overwritten.
 */
public final class FileSink<T> implements Sink<T> {
  private final String format;
  private final String directory;
  private final FileLayout<T> layout;
  private final WriteMode mode;

  FileSink(String format, String directory, FileLayout<T> layout, WriteMode mode) {
    this.format = format;
    this.directory = directory;
    this.layout = layout;
    this.mode = mode;
  }

  /**
   * Replaces all that the folder holds. The old data stays whole until the new is complete, so it
   * may be the job's own input.
   */
  public FileSink<T> overwrite() {
    return new FileSink<>(format, directory, layout, WriteMode.OVERWRITE);
  }

  /** Replaces the partitions that get any row, and keeps the others. Needs {@link #partitionBy}. */
  public FileSink<T> overwritePartitions() {
    return new FileSink<>(format, directory, layout, WriteMode.OVERWRITE_PARTITIONS);
  }

  /**
   * Moves these components of the record out of the files and into nested {@code key=value}
   * folders, from which a source fills them in again.
   */
  public FileSink<T> partitionBy(String... components) {
    FileLayout<T> changed =
        new FileLayout<>(layout.writer(), List.of(components), layout.compression());
    return new FileSink<>(format, directory, changed, mode);
  }

  /** Compresses each file. Snappy and LZ4 text is in Hadoop's format, which Spark reads too. */
  public FileSink<T> compress(Compression compression) {
    FileLayout<T> changed = new FileLayout<>(layout.writer(), layout.keys(), compression);
    return new FileSink<>(format, directory, changed, mode);
  }

  @Override
  public String describe() {
    return format + " " + directory;
  }

  @Override
  public Writing<T> plan(Configuration conf, String id) throws IOException {
    return FileWriting.plan(directory, layout, mode, conf, id);
  }
}
