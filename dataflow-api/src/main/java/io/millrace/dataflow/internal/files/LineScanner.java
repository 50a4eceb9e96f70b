package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.millrace.core.task.Pulse;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.io.BadRow;
import io.millrace.hdfsio.format.InputWindow;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * Steps through the lines that start in a piece of a file, as ranges of UTF-8 bytes without their
 * line breaks or a byte-order mark. It beats the pulse and answers for the reading's place.
 *
 * <p>The bytes are not checked until {@link #text} or {@link #isDecodable} is called.
 */
public final class LineScanner implements Closeable {
  public static final int MAX_LINE_BYTES = 64 << 20;
  public static final String TOO_LONG = "longer than the limit of 64 MB for a line";

  private static final int SHOWN_BYTES = 64 << 10;
  private static final int MARK_BYTES = 3;

  private final FilePiece piece;
  private final Charset charset;
  private final InputWindow window;
  private final Pulse pulse;
  private final long end;
  private long lines;
  private long lineOffset;
  private int from;
  private int to;

  private LineScanner(FilePiece piece, Charset charset, InputWindow window, Pulse pulse) {
    this.piece = piece;
    this.charset = charset;
    this.window = window;
    this.pulse = pulse;
    end = piece.isWholeFile() ? Long.MAX_VALUE : piece.end();
    lineOffset = piece.start();
  }

  /** Where files in this character set may be cut for a scanner. */
  public static FileReader.Cutting cutting(Charset charset) {
    return charset.equals(UTF_8) ? FileReader.Cutting.ANYWHERE : FileReader.Cutting.NOWHERE;
  }

  public static LineScanner open(FilePiece piece, Charset charset, Reading<?> reading)
      throws IOException {
    // The byte before the piece tells whether a line starts with it.
    long start = Math.max(0, piece.start() - 1);
    InputStream in = InputStreams.openText(piece.file(), start, charset, reading);
    InputWindow window = new InputWindow(in, start, piece.start() + piece.bytes());
    LineScanner scanner = new LineScanner(piece, charset, window, reading.task().pulse());
    reading.locate(() -> piece.file().name() + ", " + scanner.place());
    return scanner;
  }

  /** Moves to the next line, if there is one. */
  public boolean next() throws IOException {
    pulse.beat();
    InputWindow window = this.window;
    int start = window.next;
    int stop = window.findBreak(start);
    long offset = window.offset();
    if (stop >= window.limit - 1 || offset >= end) {
      // The first line comes this way too, as the window starts empty.
      return lines == 0 ? first() : offset < end && nextAcrossBuffers();
    }
    lines++;
    lineOffset = offset;
    from = start;
    to = stop;
    window.next = afterBreak(stop);
    return true;
  }

  private int afterBreak(int stop) {
    byte[] bytes = window.bytes;
    boolean isPair = bytes[stop] == '\r' && stop + 1 < window.limit && bytes[stop + 1] == '\n';
    return stop + (isPair ? 2 : 1);
  }

  private boolean first() throws IOException {
    if (piece.start() > 0) {
      return skipPartialLine() && nextAcrossBuffers();
    }
    if (window.request(MARK_BYTES) && "UTF-8".equals(Signatures.markedCharset(window.bytes))) {
      window.next = MARK_BYTES;
    }
    return nextAcrossBuffers();
  }

  /** Returns whether a line starts within the piece. */
  private boolean skipPartialLine() throws IOException {
    while (window.offset() < end && window.request(1)) {
      pulse.beat();
      window.next = window.findBreak(window.next);
      if (window.next < window.limit) {
        window.request(2);
        window.next = afterBreak(window.next);
        return window.offset() < end;
      }
    }
    return false;
  }

  private boolean nextAcrossBuffers() throws IOException {
    if (!window.request(1)) {
      return false;
    }
    lines++;
    lineOffset = window.offset();
    int length = 0;
    boolean more = true;
    while (true) {
      length = window.findBreak(window.next + length) - window.next;
      if (length > MAX_LINE_BYTES) {
        throw new DataflowException(piece.file().name() + ", " + place() + ": it is " + TOO_LONG);
      }
      // The byte after a break shows whether that is half of a CRLF.
      if (!more || window.next + length < window.limit - 1) {
        break;
      }
      pulse.beat();
      more = window.request(Math.min(length + length / 2, MAX_LINE_BYTES) + 2);
    }
    from = window.next;
    to = from + length;
    window.next = to < window.limit ? afterBreak(to) : to;
    return true;
  }

  /** Holds the line from {@link #from} up to {@link #to}, until the next step. */
  public byte[] bytes() {
    return window.bytes;
  }

  public int from() {
    return from;
  }

  public int to() {
    return to;
  }

  /** Where the line starts in its file's text. */
  long offset() {
    return lineOffset;
  }

  /** The line, or null if it is {@link #undecodable}. */
  public @Nullable String text() {
    String text = new String(window.bytes, from, to - from, UTF_8);
    // Bad bytes turn into this character, which a Latin-1 string rules out without a search.
    return text.indexOf('\uFFFD') < 0 || isDecodable() ? text : null;
  }

  public boolean isDecodable() {
    return Utf8.isWellFormed(window.bytes, from, to - from);
  }

  /** The line's number, or its offset where the lines before the piece have not been counted. */
  public String place() {
    return piece.start() == 0 ? "line " + Math.max(1, lines) : "byte " + lineOffset;
  }

  /** The line as a row to reject. */
  public BadRow badRow(@Nullable String column, @Nullable String value, String reason) {
    String row = new String(window.bytes, from, Math.min(to - from, SHOWN_BYTES), UTF_8);
    return new BadRow(piece.file().name(), place(), column, value, reason, row);
  }

  /** The line as a row to reject because of its bytes. */
  public BadRow undecodable() {
    return badRow(
        null, null, "its bytes are not valid " + charset + ". Name the file's character set");
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
