package io.millrace.dataflow.internal.csv;

import io.millrace.core.task.Pulse;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.csv.QuoteSurvey.Effect;
import io.millrace.dataflow.internal.csv.QuoteSurvey.Progress;
import io.millrace.dataflow.internal.csv.RowScanner.Found;
import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.InputStreams;
import io.millrace.dataflow.internal.files.LineScanner;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.RecordColumns;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Reads delimited text. Each piece reads the top of its file for the layout, so the driver opens no
 * file. A later piece then starts one byte early, which shows whether a row starts with it.
 */
public final class CsvReader<T> implements FileReader<T> {
  private static final long serialVersionUID = 1;
  private static final int MAX_BUFFER_BYTES = 64 << 10;

  private final Class<T> type;
  private final Dialect dialect;

  public CsvReader(Class<T> type, Dialect dialect) {
    this.type = type;
    this.dialect = dialect;
  }

  @Override
  public Cutting cutting() {
    Cutting ofLines = LineScanner.cutting(Charset.forName(dialect.charset()));
    return ofLines == Cutting.ANYWHERE && dialect.quotes() ? Cutting.WITH_CARE : ofLines;
  }

  /** Notes the {@link Progress} at the byte before each piece. */
  @Override
  public List<FilePiece> prepare(List<FilePiece> pieces, SourcePlanning planning)
      throws IOException {
    List<FilePiece> followed = new ArrayList<>();
    for (FilePiece piece : pieces) {
      if (dialect.quotes() && !isLast(piece)) {
        followed.add(piece);
      }
    }
    if (followed.isEmpty()) {
      return pieces;
    }
    Iterator<Effect> effects = planning.survey(followed, this::survey).iterator();
    if (!effects.hasNext()) {
      return pieces;
    }
    List<FilePiece> noted = new ArrayList<>();
    Progress progress = Progress.NONE;
    for (FilePiece piece : pieces) {
      noted.add(piece.withNote(progress));
      progress = isLast(piece) ? Progress.NONE : effects.next().after(progress);
    }
    return noted;
  }

  private static boolean isLast(FilePiece piece) {
    return piece.end() == piece.file().length();
  }

  private Effect survey(FilePiece piece, TaskScope scope) throws IOException {
    Layout layout;
    try (InputStream top = open(piece, 0, scope)) {
      RowScanner rows = scanner(piece, top, 0, 1);
      layout = new LayoutFinder(dialect, new RecordColumns(type), piece.file(), rows).find();
    }
    if (layout == null) {
      return Effect.NONE;
    }
    long start = Math.max(piece.start() - 1, layout.firstOffset());
    try (InputStream in = open(piece, start, scope)) {
      long length = Math.max(0, piece.end() - 1 - start);
      return new QuoteSurvey(layout.separator(), true).measure(in, length, scope.task().pulse());
    }
  }

  @Override
  public void read(FilePiece piece, Reading<T> reading) throws Exception {
    RecordColumns record = new RecordColumns(type);
    Layout layout;
    try (InputStream top = open(piece, 0, reading)) {
      RowScanner rows = scanner(piece, top, 0, 1);
      layout = new LayoutFinder(dialect, record, piece.file(), rows).find();
      if (layout == null) {
        return;
      }
      if (piece.start() <= layout.firstOffset()) {
        readRows(
            piece,
            new RowDecoder<>(type, record, dialect, piece.file(), layout, rows),
            rows,
            true,
            reading);
        return;
      }
    }
    Progress progress = piece.note() instanceof Progress noted ? noted : Progress.NONE;
    try (InputStream in = open(piece, piece.start() - 1, reading)) {
      RowScanner rows =
          scanner(piece, in, piece.start() - 1, layout.firstLine() + progress.lines());
      rows.separateBy(layout.separator());
      new QuoteSurvey(layout.separator(), dialect.quotes()).skipToRow(rows, progress, piece.end());
      RowDecoder<T> decoder = new RowDecoder<>(type, record, dialect, piece.file(), layout, rows);
      readRows(piece, decoder, rows, dialect.quotes(), reading);
    }
  }

  private InputStream open(FilePiece piece, long start, TaskScope scope) throws IOException {
    return InputStreams.openText(piece.file(), start, Charset.forName(dialect.charset()), scope);
  }

  private RowScanner scanner(FilePiece piece, InputStream in, long offset, long line) {
    int bufferBytes = (int) Math.min(piece.bytes() + 2, MAX_BUFFER_BYTES);
    return new RowScanner(in, offset, line, dialect.quotes(), bufferBytes);
  }

  private void readRows(
      FilePiece piece,
      RowDecoder<T> decoder,
      RowScanner rows,
      boolean knowsLines,
      Reading<T> reading)
      throws Exception {
    String file = piece.file().name();
    reading.locate(() -> file + ", " + place(rows, knowsLines));
    Pulse pulse = reading.task().pulse();
    // Decompressed or transcoded, a file has another length.
    long end = isLast(piece) ? Long.MAX_VALUE : piece.end();
    while (rows.offset() < end) {
      pulse.beat();
      Found found = rows.next();
      if (found == Found.END) {
        return;
      } else if (found != Found.ROW) {
        throw endless(file, found, rows, knowsLines);
      }
      T row;
      try {
        row = decoder.decode();
      } catch (BadValue e) {
        reading.reject(
            e.inRow(file, place(rows, knowsLines), rows.bytes(), rows.start(0), rows.rowEnd()));
        continue;
      }
      if (row != null) {
        reading.emit(row);
      }
    }
  }

  private static String place(RowScanner rows, boolean knowsLines) {
    return knowsLines ? "line " + rows.rowLine() : "byte " + rows.rowOffset();
  }

  /** No later row can be found, so this one cannot merely be set aside. */
  private DataflowException endless(String file, Found found, RowScanner rows, boolean knowsLines) {
    String problem =
        found == Found.UNCLOSED_QUOTE
            ? "opens a quote that is never closed; a file that quotes nothing needs noQuotes()"
            : "is longer than the limit of "
                + (RowScanner.MAX_ROW_BYTES >> 20)
                + " MB"
                + (dialect.quotes() ? "; it may open a quote that is never closed" : "");
    String line = knowsLines ? ", line " + rows.line() : "";
    return new DataflowException(
        file + line + ": the row at byte " + rows.offset() + " " + problem);
  }
}
