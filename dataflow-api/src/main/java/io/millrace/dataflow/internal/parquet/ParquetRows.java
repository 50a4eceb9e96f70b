package io.millrace.dataflow.internal.parquet;

import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.files.InputStreams;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.io.BadRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.FSDataInputStream;

/** Reads records from Parquet files. A piece owns the row groups that start in it. */
public final class ParquetRows<T> implements FileReader<T> {
  private static final long serialVersionUID = 1;

  /** With more files than this, reading their footers in the driver would delay the job. */
  private static final int MOST_FILES_TO_MEASURE = 200;

  private final Class<T> type;

  /** Throws a {@code DataflowException} if Parquet cannot hold such records. */
  public ParquetRows(Class<T> type) {
    ValueType.ofRecord(type);
    this.type = type;
  }

  @Override
  public Cutting cutting() {
    return Cutting.WITH_CARE;
  }

  /** Cuts files anew, between row groups and by the decoded size of the columns that are read. */
  @Override
  public List<FilePiece> prepare(List<FilePiece> pieces, SourcePlanning planning)
      throws IOException {
    List<List<FilePiece>> files = new ArrayList<>();
    for (FilePiece piece : pieces) {
      if (piece.start() == 0) {
        files.add(new ArrayList<>());
      }
      files.get(files.size() - 1).add(piece);
    }
    if (files.size() > MOST_FILES_TO_MEASURE) {
      return pieces;
    }
    List<FilePiece> groups = new ArrayList<>();
    for (List<FilePiece> file : files) {
      groups.addAll(byRowGroup(file, planning));
    }
    long wanted = planning.splitBytes(groups.stream().mapToLong(FilePiece::bytes).sum());
    List<FilePiece> joined = new ArrayList<>();
    for (FilePiece group : groups) {
      FilePiece last = group.start() == 0 ? null : joined.get(joined.size() - 1);
      if (last != null && last.bytes() + group.bytes() <= wanted) {
        long bytes = last.bytes() + group.bytes();
        joined.set(
            joined.size() - 1,
            new FilePiece(last.file(), last.start(), group.end(), bytes, last.hosts(), null));
      } else {
        joined.add(group);
      }
    }
    return joined;
  }

  /** Pieces that cover the file, unless it has no rows. */
  private List<FilePiece> byRowGroup(List<FilePiece> blocks, SourcePlanning planning)
      throws IOException {
    InputFile file = blocks.get(0).file();
    try (FSDataInputStream in = InputStreams.openRaw(file, planning.configuration())) {
      Footer footer = Footer.read(file, in);
      List<Footer.Group> groups = footer.groups();
      List<Column> columns = project(footer, file, in).columns();
      List<FilePiece> pieces = new ArrayList<>();
      int block = 0;
      for (int i = 0; i < groups.size(); i++) {
        long start = groups.get(i).start();
        while (blocks.get(block).end() <= start) {
          block++;
        }
        pieces.add(
            new FilePiece(
                file,
                i == 0 ? 0 : start,
                i + 1 < groups.size() ? groups.get(i + 1).start() : file.length(),
                decodedBytes(groups.get(i), columns),
                blocks.get(block).hosts(),
                null));
      }
      return pieces;
    }
  }

  /** A dictionary can shrink a value to a bit or less. */
  private static long decodedBytes(Footer.Group group, List<Column> columns) {
    long bytes = group.rows();
    for (Column column : columns) {
      var chunk = group.chunks().get(column.field().firstColumn()).meta_data;
      if (chunk != null) {
        bytes += Math.max(chunk.total_uncompressed_size, chunk.num_values * Long.BYTES);
      }
    }
    return bytes;
  }

  private Projection project(Footer footer, InputFile file, FSDataInputStream in) {
    return new Projection(ValueType.ofRecord(type), footer.schema(), file, in);
  }

  @Override
  public void read(FilePiece piece, Reading<T> reading) throws Exception {
    InputFile file = piece.file();
    AtomicLong current = new AtomicLong();
    reading.locate(() -> file.name() + ", " + place(current.getOpaque()));
    try (FSDataInputStream in = InputStreams.openRaw(file, reading.configuration())) {
      Footer footer = Footer.read(file, in);
      Projection projection = project(footer, file, in);
      for (Footer.Group group : footer.groups()) {
        if (group.start() >= piece.start() && group.start() < piece.end()) {
          read(group, projection, file, current, reading);
        }
      }
    }
  }

  private void read(
      Footer.Group group,
      Projection projection,
      InputFile file,
      AtomicLong current,
      Reading<T> reading)
      throws Exception {
    var pulse = reading.task().pulse();
    RecordReader rows = projection.rows();
    projection.columns().forEach(column -> column.begin(group));
    for (long row = group.firstRow(), end = row + group.rows(); row < end; row++) {
      pulse.beat();
      current.setOpaque(row);
      Object record;
      try {
        record = rows.read();
      } catch (Misfit misfit) {
        for (Column column : projection.columns()) {
          column.skipRow(row);
        }
        reading.reject(
            new BadRow(file.name(), place(row), misfit.column, misfit.value, misfit.reason, ""));
        continue;
      }
      reading.emit(Erased.cast(record));
    }
    projection.columns().forEach(Column::end);
  }

  private static String place(long row) {
    return "row " + (row + 1);
  }
}
