package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** The reading half of a file format. */
public interface FileReader<T> extends Serializable {
  /** Where a file that is not compressed as a whole may be cut. */
  enum Cutting {
    NOWHERE,
    /** At any byte, but pieces need {@link #prepare}, or are large whatever their length. */
    WITH_CARE,
    /** At any byte, and a short piece with its file's note is cheap to read, as a sample needs. */
    ANYWHERE
  }

  Cutting cutting();

  /** In the driver: adds notes to the pieces, which come file by file and in order. */
  default List<FilePiece> prepare(List<FilePiece> pieces, SourcePlanning planning)
      throws IOException {
    return pieces;
  }

  void read(FilePiece piece, Reading<T> reading) throws Exception;
}
