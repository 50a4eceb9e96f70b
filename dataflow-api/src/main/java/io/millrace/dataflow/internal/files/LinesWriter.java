package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.io.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes each string as a line, and refuses one that would not read back. */
public final class LinesWriter implements FileWriter<String> {
  private static final long serialVersionUID = 1;
  private static final int DRAIN_BYTES = 120 << 10;
  private static final int SHOWN_CHARACTERS = 100;
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String charset;

  public LinesWriter(String charset) {
    this.charset = charset;
  }

  @Override
  public Class<String> type() {
    return String.class;
  }

  @Override
  public String extension() {
    return "";
  }

  @Override
  public void check(Set<String> omitted, @Nullable Compression compression) {
    if (!Charset.forName(charset).canEncode()) {
      throw new DataflowException("Java can read " + charset + " but cannot write it");
    }
  }

  @Override
  public Rows<String> open(
      OutputStream out, Set<String> omitted, @Nullable Compression compression, TaskScope scope) {
    return new OpenFile(out, Charset.forName(charset));
  }

  private static final class OpenFile implements Rows<String> {
    private final ByteSink buffer = new ByteSink(4 << 10);
    private final OutputStream out;
    private final CharsetEncoder encodable;

    /** Null for UTF-8, which strings encode much faster themselves. */
    private final @Nullable Writer encoding;

    private boolean started;

    OpenFile(OutputStream out, Charset charset) {
      this.out = out;
      encodable = charset.newEncoder();
      encoding = charset.equals(UTF_8) ? null : new OutputStreamWriter(out, charset);
    }

    @Override
    public void write(@Nullable String row) throws IOException {
      if (row == null) {
        throw new DataflowException(
            "Cannot write null as a line. Filter such rows out, or map them to some text");
      }
      if (row.indexOf('\n') >= 0 || row.indexOf('\r') >= 0) {
        throw refusal(row, "it holds a line break. Split it up, or write CSV or JSON Lines");
      }
      if ((encoding != null || hasSurrogate(row)) && !encodable.canEncode(row)) {
        throw refusal(row, encodable.charset() + " cannot hold all its characters");
      }
      // A reader drops one mark at the start of a file.
      String line = !started && row.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK + row : row;
      started = true;
      if (encoding == null) {
        append(line);
      } else {
        checkLength(line, line.getBytes(UTF_8));
        encoding.write(line);
        encoding.write('\n');
      }
    }

    private void append(String line) throws IOException {
      byte[] bytes = line.getBytes(UTF_8);
      if (bytes.length < DRAIN_BYTES) {
        buffer.write(bytes);
      } else {
        checkLength(line, bytes);
        drain();
        out.write(bytes);
      }
      buffer.write('\n');
      if (buffer.length() >= DRAIN_BYTES) {
        drain();
      }
    }

    private static boolean hasSurrogate(String row) {
      for (int i = 0; i < row.length(); i++) {
        if (Character.isSurrogate(row.charAt(i))) {
          return true;
        }
      }
      return false;
    }

    private static void checkLength(String line, byte[] utf8) {
      if (utf8.length > LineScanner.MAX_LINE_BYTES) {
        throw refusal(line, "it is " + LineScanner.TOO_LONG);
      }
    }

    private static DataflowException refusal(String row, String reason) {
      String shown =
          Ascii.truncate(row, SHOWN_CHARACTERS, "...").replace("\n", "\\n").replace("\r", "\\r");
      return new DataflowException("Cannot write \"" + shown + "\" as a line: " + reason);
    }

    private void drain() throws IOException {
      int length = buffer.length();
      buffer.truncate(0);
      out.write(buffer.array(), 0, length);
    }

    @Override
    public void close() throws IOException {
      if (encoding != null) {
        encoding.close();
        return;
      }
      try (out) {
        drain();
      }
    }
  }
}
