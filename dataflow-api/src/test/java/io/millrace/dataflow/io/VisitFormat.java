package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.files.LineScanner;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.TaskScope;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The least format that can be partitioned: a line for each id, and the rest in folders. */
final class VisitFormat extends FileFormat<VisitFormat.Visit> {
  record Visit(int id, @Nullable String city, @Nullable String day) {}

  @Override
  String name() {
    return "visits";
  }

  @Override
  FileReader<Visit> reader() {
    return new Reader();
  }

  @Override
  FileWriter<Visit> writer() {
    return new Writer();
  }

  private record Reader() implements FileReader<Visit> {
    @Override
    public Cutting cutting() {
      return Cutting.ANYWHERE;
    }

    @Override
    public void read(FilePiece piece, Reading<Visit> reading) throws Exception {
      Map<String, @Nullable String> values = piece.file().partitionValues();
      try (LineScanner lines = LineScanner.open(piece, StandardCharsets.UTF_8, reading)) {
        while (lines.next()) {
          int id = Integer.parseInt(Objects.requireNonNull(lines.text()));
          reading.emit(new Visit(id, values.get("city"), values.get("day")));
        }
      }
    }
  }

  private record Writer() implements FileWriter<Visit> {
    @Override
    public Class<Visit> type() {
      return Visit.class;
    }

    @Override
    public String extension() {
      return ".ids";
    }

    @Override
    public Rows<Visit> open(
        OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope) {
      return new Rows<>() {
        @Override
        public void write(Visit row) throws IOException {
          out.write((row.id() + "\n").getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public void close() throws IOException {
          out.close();
        }
      };
    }
  }
}
