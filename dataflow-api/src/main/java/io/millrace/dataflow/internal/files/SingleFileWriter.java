package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.io.Writing;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes a part as one file. Only the first part has a file even without rows, for its header. */
final class SingleFileWriter<T> implements Writing.Writer<T> {
  private final AttemptFiles<T> files;
  private final int part;
  private AttemptFiles<T>.@Nullable OpenFile file;

  SingleFileWriter(AttemptFiles<T> files, int part) {
    this.files = files;
    this.part = part;
  }

  private AttemptFiles<T>.OpenFile file() throws IOException {
    if (file == null) {
      file = files.create("");
    }
    return file;
  }

  @Override
  public void write(T row) throws IOException {
    file().write(row);
  }

  @Override
  public Receipt finish() throws IOException {
    if (file != null || part == 0) {
      file().close();
    }
    return files.receipt();
  }

  @Override
  public void abandon() {
    files.abandon();
  }
}
