package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.common.io.CountingOutputStream;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.files.LineScanner;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Spelling;
import io.millrace.dataflow.io.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes each record as an object on a line of its own. */
public final class JsonLinesWriter<T> implements FileWriter<T> {
  private static final long serialVersionUID = 1;

  private final Class<T> type;
  private final String charset;
  private final Spelling spelling;

  public JsonLinesWriter(Class<T> type, String charset, Spelling spelling) {
    this.type = type;
    this.charset = charset;
    this.spelling = spelling;
  }

  @Override
  public Class<T> type() {
    return type;
  }

  @Override
  public String extension() {
    return ".jsonl";
  }

  @Override
  public Rows<T> open(
      OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope)
      throws IOException {
    RecordBinding binding = Bindings.of(type, spelling);
    CountingOutputStream counted = new CountingOutputStream(out);
    JsonGenerator json = generator(counted);
    return new Rows<>() {
      @Override
      public void write(T row) throws IOException {
        if (row == null) {
          throw refusal("a row is null");
        }
        long start = counted.getCount() + json.getOutputBuffered();
        try {
          binding.writeObject(row, json, omitted);
        } catch (StreamConstraintsException e) {
          throw refusal(JsonSyntax.TOO_DEEP);
        } catch (BadValue e) {
          throw refusal(e.describe());
        }
        if (counted.getCount() + json.getOutputBuffered() - start > LineScanner.MAX_LINE_BYTES) {
          throw refusal("a row is " + LineScanner.TOO_LONG);
        }
        json.writeRaw('\n');
      }

      @Override
      public void close() throws IOException {
        json.close();
      }
    };
  }

  private JsonGenerator generator(OutputStream out) throws IOException {
    if (charset.equals(StandardCharsets.UTF_8.name())) {
      return JsonSyntax.FACTORY.createGenerator(out);
    }
    // Escapes stand in for whatever the charset might lack.
    return JsonSyntax.FACTORY
        .createGenerator(new OutputStreamWriter(out, charset))
        .setHighestNonEscapedChar(0x7f);
  }

  private DataflowException refusal(String reason) {
    return new DataflowException(
        "Cannot write " + type.getSimpleName() + " as JSON Lines: " + reason);
  }
}
