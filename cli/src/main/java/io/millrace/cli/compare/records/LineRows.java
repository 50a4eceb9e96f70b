package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/** Lines of text. The key is what precedes the first tab, or failing that a comma or a space. */
final class LineRows implements RowReader {
  private static final int LONGEST_LINE =
      (int) Math.min(1 << 26, Runtime.getRuntime().maxMemory() / 256);
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf(", ;|\1\n");

  private final LineReader lines;
  private final Text line = new Text();

  LineRows(InputStream in) {
    lines = new LineReader(in, new byte[] {'\n'});
  }

  @Override
  public @Nullable Row next() throws IOException {
    int consumed = lines.readLine(line, LONGEST_LINE);
    if (consumed > LONGEST_LINE) {
      throw new IOException("a line is longer than " + LONGEST_LINE + " bytes");
    }
    if (consumed == 0) {
      return null;
    }
    String text = new String(line.getBytes(), 0, line.getLength(), ISO_8859_1);
    int tab = text.indexOf('\t');
    return split(
        consumed > text.length() ? text : text + " (no line end)",
        tab >= 0 ? tab : SEPARATORS.indexIn(text));
  }

  /** Cuts text where its key ends. With no such place it is all key. */
  static Row split(String text, int keyEnd) {
    return keyEnd < 0
        ? new Row(text, "")
        : new Row(text.substring(0, keyEnd), text.substring(keyEnd));
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
