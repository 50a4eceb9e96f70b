package io.millrace.dataflow.internal.csv;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.text.RecordColumns;
import io.millrace.dataflow.io.Compression;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes files that a {@link CsvReader} of the same dialect reads back exactly. */
public final class CsvWriter<T> implements FileWriter<T> {
  private static final long serialVersionUID = 1;

  private final Class<T> type;
  private final Dialect dialect;

  public CsvWriter(Class<T> type, Dialect dialect) {
    this.type = type;
    this.dialect = dialect;
  }

  @Override
  public Class<T> type() {
    return type;
  }

  @Override
  public String extension() {
    return Character.valueOf('\t').equals(dialect.separator()) ? ".tsv" : ".csv";
  }

  @Override
  public void check(Set<String> omitted, @Nullable Compression compression) {
    heading(new RecordColumns(type), omitted);
  }

  private Heading heading(RecordColumns record, Set<String> omitted) {
    Set<Integer> inFolders = new HashSet<>();
    for (String name : omitted) {
      inFolders.add(record.fieldOf(name));
    }
    Heading heading = Heading.declared(dialect, record, inFolders);
    String cannot = "Cannot write " + type.getSimpleName() + " as CSV: ";
    if (!heading.isUsable()) {
      throw new DataflowException(cannot + "columns(...) has " + heading.problem());
    } else if (heading.matchesNothing()) {
      throw new DataflowException(cannot + "no component is left for the files to hold");
    }
    return heading;
  }

  @Override
  public Rows<T> open(
      OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope)
      throws IOException {
    RecordColumns record = new RecordColumns(type);
    RowEncoder<T> encoder = new RowEncoder<>(type, record, heading(record, omitted), dialect);
    // An encoder of its own reports what the charset lacks, where the default writes a '?'.
    Writer text =
        new BufferedWriter(
            new OutputStreamWriter(out, Charset.forName(dialect.charset()).newEncoder()));
    Rows<T> rows =
        new Rows<>() {
          @Override
          public void write(T row) throws IOException {
            try {
              text.append(encoder.encode(row)).append('\n');
            } catch (CharacterCodingException e) {
              throw unencodable(e);
            }
          }

          @Override
          public void close() throws IOException {
            try (out) {
              text.close();
            } catch (CharacterCodingException e) {
              throw unencodable(e);
            }
          }
        };
    text.append("\n".repeat(dialect.skipLines()));
    if (dialect.header()) {
      text.append(encoder.header()).append('\n');
    }
    return rows;
  }

  private DataflowException unencodable(CharacterCodingException cause) {
    return new DataflowException(
        "Cannot write "
            + type.getSimpleName()
            + " as CSV: a string holds half a surrogate pair, or a character that "
            + dialect.charset()
            + " lacks",
        cause);
  }
}
