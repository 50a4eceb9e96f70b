package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.io.Split;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a file from {@code start} up to {@code end}. It owns the rows that start there.
 *
 * @param note whatever the format found out while the source was split
 */
public record FilePiece(
    InputFile file,
    long start,
    long end,
    long bytes,
    List<String> hosts,
    @Nullable Serializable note)
    implements Split {

  public FilePiece withNote(Serializable note) {
    return new FilePiece(file, start, end, bytes, hosts, note);
  }

  public boolean isWholeFile() {
    return start == 0 && end == file.length();
  }
}
