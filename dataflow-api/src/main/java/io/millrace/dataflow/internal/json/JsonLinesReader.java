package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.LineScanner;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Spelling;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a record from each line that is not blank. */
public final class JsonLinesReader<T> implements FileReader<T> {
  private static final long serialVersionUID = 1;
  private static final String ONE_EACH =
      "JSON Lines has one whole object on each line, and is neither pretty-printed nor an array";

  private final Class<T> type;
  private final String charset;
  private final Spelling spelling;

  public JsonLinesReader(Class<T> type, String charset, Spelling spelling) {
    this.type = type;
    this.charset = charset;
    this.spelling = spelling;
  }

  @Override
  public Cutting cutting() {
    return LineScanner.cutting(Charset.forName(charset));
  }

  @Override
  public void read(FilePiece piece, Reading<T> reading) throws Exception {
    RecordBinding binding = Bindings.of(type, spelling);
    Map<Integer, @Nullable Object> folders = binding.folderValues(piece.file());
    boolean atTop = piece.start() == 0;
    try (LineScanner lines = LineScanner.open(piece, Charset.forName(charset), reading)) {
      while (lines.next()) {
        if (!lines.isDecodable()) {
          reading.reject(lines.undecodable());
          continue;
        }
        if (atTop) {
          atTop = checkTop(piece, Objects.requireNonNull(lines.text()).strip());
        }
        Object row;
        try {
          row = parse(lines, binding, folders);
        } catch (BadValue e) {
          reading.reject(
              e.inRow(piece.file().name(), lines.place(), lines.bytes(), lines.from(), lines.to()));
          continue;
        }
        if (row != null) {
          reading.emit(type.cast(row));
        }
      }
    }
  }

  /** Refuses a file of other JSON. Returns whether its first text is still to come. */
  private static boolean checkTop(FilePiece piece, String line) {
    if (line.startsWith("[") || line.equals("{")) {
      throw new DataflowException(
          piece.file().name()
              + (line.startsWith("[") ? " holds a JSON array" : " holds pretty-printed JSON")
              + ", but JSON Lines has one object on each line; convert it with "
              + (line.startsWith("[") ? "jq -c '.[]'" : "jq -c ."));
    }
    return line.isEmpty();
  }

  /** Returns null for a blank line. */
  private static @Nullable Object parse(
      LineScanner line, RecordBinding binding, Map<Integer, @Nullable Object> folders)
      throws IOException {
    int length = line.to() - line.from();
    try (JsonParser json = JsonSyntax.FACTORY.createParser(line.bytes(), line.from(), length)) {
      JsonToken first = json.nextToken();
      if (first == null) {
        return null;
      } else if (first != JsonToken.START_OBJECT) {
        throw new BadValue("the line is no object; " + ONE_EACH);
      }
      Object row = binding.readObject(json, folders);
      if (hasMore(json)) {
        throw new BadValue("text follows the object; " + ONE_EACH);
      }
      return row;
    } catch (StreamConstraintsException e) {
      throw new BadValue(JsonSyntax.TOO_DEEP);
    } catch (JsonEOFException e) {
      throw new BadValue("the line ends inside the object; " + ONE_EACH);
    } catch (JsonProcessingException e) {
      throw new BadValue("not valid JSON: " + e.getOriginalMessage());
    }
  }

  private static boolean hasMore(JsonParser json) throws IOException {
    try {
      return json.nextToken() != null;
    } catch (JsonProcessingException e) {
      return true;
    }
  }
}
