package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.files.LinesReader;
import io.millrace.dataflow.internal.files.LinesWriter;
import io.millrace.dataflow.internal.files.ParsingReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Plain text, a row for each line.
 *
 * <p>A line ends with LF, CRLF, CR or the file, and holds at most 64 MB. A byte-order mark is
 * dropped. A line with bytes that are not in the character set is a {@link BadRow}.
 *
 * <p>Written lines end with LF. A row that would not read back fails the job: one that is null, or
 * holds a line break or a character that the character set lacks.
 */
public final class Lines extends FileFormat<String> {
  private final Charset charset;

  private Lines(Charset charset) {
    this.charset = charset;
  }

  public static Lines utf8() {
    return in(StandardCharsets.UTF_8);
  }

  /** Lines in any character set. Unless that is UTF-8, each file is read by a single task. */
  public static Lines in(Charset charset) {
    return new Lines(charset);
  }

  /** What a parser makes of the lines in these files, which are found as by {@link #from}. */
  public <T> FileSource<T> parse(LineParser<T> parser, String... paths) {
    FileReader<T> reader = new ParsingReader<>(charset.name(), parser);
    return new FileSource<>(name(), reader, List.of(paths), List.of());
  }

  @Override
  String name() {
    return "lines";
  }

  @Override
  FileReader<String> reader() {
    return new LinesReader(charset.name());
  }

  @Override
  FileWriter<String> writer() {
    return new LinesWriter(charset.name());
  }
}
