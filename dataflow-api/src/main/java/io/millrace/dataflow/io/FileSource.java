package io.millrace.dataflow.io;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.internal.files.FileListing;
import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.FilePieces;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FolderFilter;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Files to read, made by {@link FileFormat#from}. They are listed when an action needs them. */
public final class FileSource<T> implements Source<T> {
  private static final long serialVersionUID = 1;

  private final String format;
  private final FileReader<T> reader;
  private final List<String> paths;

  /** Only the driver lists files, so what these capture need not be shipped. */
  private final transient List<FolderFilter> filters;

  FileSource(String format, FileReader<T> reader, List<String> paths, List<FolderFilter> filters) {
    if (paths.isEmpty()) {
      throw new DataflowException("Name at least one file, folder or glob to read as " + format);
    }
    this.format = format;
    this.reader = reader;
    this.paths = paths;
    this.filters = filters;
  }

  /**
   * Reads only the {@code key=value} folders whose value passes a test. The others are not even
   * listed. The value is null for Hive's default partition, and for a file outside such folders.
   */
  public FileSource<T> where(String folderKey, Condition<String> test) {
    List<FolderFilter> more = new ArrayList<>(filters);
    more.add(new FolderFilter(folderKey, test));
    return new FileSource<>(format, reader, paths, more);
  }

  @Override
  public String describe() {
    StringBuilder text = new StringBuilder(format).append(' ').append(String.join(", ", paths));
    for (FolderFilter filter : filters == null ? List.<FolderFilter>of() : filters) {
      text.append(" where ").append(filter.key());
    }
    return text.toString();
  }

  @Override
  public List<Split> split(SourcePlanning planning) throws IOException {
    FileListing listing = new FileListing(planning.configuration(), filters);
    List<FilePiece> pieces = FilePieces.cut(listing.list(paths), reader.cutting(), planning);
    return List.copyOf(reader.prepare(pieces, planning));
  }

  @Override
  public List<Split> probes(List<Split> splits, int count) {
    return reader.cutting() == FileReader.Cutting.ANYWHERE
        ? FilePieces.probes(splits, count)
        : List.of();
  }

  @Override
  public void read(Split split, Reading<T> reading) throws Exception {
    FilePiece piece = (FilePiece) split;
    reading.locate(piece.file()::name);
    reader.read(piece, reading);
  }
}
