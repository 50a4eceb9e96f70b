package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.io.Reading;
import java.nio.charset.Charset;

/** Reads each line as a string. */
public final class LinesReader implements FileReader<String> {
  private static final long serialVersionUID = 1;

  private final String charset;

  public LinesReader(String charset) {
    this.charset = charset;
  }

  @Override
  public Cutting cutting() {
    return LineScanner.cutting(Charset.forName(charset));
  }

  @Override
  public void read(FilePiece piece, Reading<String> reading) throws Exception {
    try (LineScanner lines = LineScanner.open(piece, Charset.forName(charset), reading)) {
      while (lines.next()) {
        String line = lines.text();
        if (line != null) {
          reading.emit(line);
        } else {
          reading.reject(lines.undecodable());
        }
      }
    }
  }
}
