package io.millrace.dataflow.internal.files;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.io.LineParser;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads lines through a program's own parser. */
public final class ParsingReader<T> implements FileReader<T> {
  private static final long serialVersionUID = 1;

  private final String charset;
  private final LineParser<T> parser;

  public ParsingReader(String charset, LineParser<T> parser) {
    this.charset = charset;
    this.parser = parser;
  }

  @Override
  public Cutting cutting() {
    return LineScanner.cutting(Charset.forName(charset));
  }

  @Override
  public void read(FilePiece piece, Reading<T> reading) throws Exception {
    long lastSkipped;
    try (FileTop top = new FileTop(piece.file(), reading)) {
      lastSkipped = top.offsetOfLine(parser.readTop(top));
    }
    try (LineScanner lines = LineScanner.open(piece, Charset.forName(charset), reading)) {
      while (lines.next()) {
        T row = lines.offset() > lastSkipped ? parse(lines, reading) : null;
        if (row != null) {
          reading.emit(row);
        }
      }
    }
  }

  private @Nullable T parse(LineScanner lines, Reading<T> reading) throws Exception {
    String line = lines.text();
    if (line == null) {
      reading.reject(lines.undecodable());
      return null;
    }
    try {
      return parser.parse(line);
    } catch (IllegalArgumentException e) {
      reading.reject(lines.badRow(null, null, String.valueOf(e.getMessage())));
      return null;
    }
  }

  /** Opens the file only if the parser asks for a line. */
  private final class FileTop implements LineParser.Top, Closeable {
    private final InputFile file;
    private final Reading<T> reading;
    private final List<Long> offsets = new ArrayList<>();
    private @Nullable LineScanner lines;

    FileTop(InputFile file, Reading<T> reading) {
      this.file = file;
      this.reading = reading;
    }

    @Override
    public @Nullable String nextLine() throws IOException {
      if (lines == null) {
        FilePiece whole = new FilePiece(file, 0, file.length(), file.length(), List.of(), null);
        lines = LineScanner.open(whole, Charset.forName(charset), reading);
      }
      if (!lines.next()) {
        return null;
      }
      offsets.add(lines.offset());
      return new String(lines.bytes(), lines.from(), lines.to() - lines.from(), UTF_8);
    }

    /** Lines count from 1. */
    long offsetOfLine(int number) {
      checkState(
          number >= 0 && number <= offsets.size(),
          "readTop returned %s, having read %s lines",
          number,
          offsets.size());
      return number == 0 ? -1 : offsets.get(number - 1);
    }

    @Override
    public void close() throws IOException {
      if (lines != null) {
        lines.close();
      }
    }
  }
}
