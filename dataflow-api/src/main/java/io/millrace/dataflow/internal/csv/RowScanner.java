package io.millrace.dataflow.internal.csv;

import static io.millrace.dataflow.internal.csv.Words.BLOCK;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Cuts UTF-8 bytes into rows and fields, without copying them.
 *
 * <p>A row ends at LF, CRLF or CR. A quote opens a field only if nothing but spaces precedes it
 * there; elsewhere it is text. {@link QuoteSurvey} must agree with these rules.
 */
final class RowScanner {
  static final int MAX_ROW_BYTES = 16 << 20;

  /** What {@link #next} found. */
  enum Found {
    ROW,
    END,
    UNCLOSED_QUOTE,
    TOO_LONG
  }

  private final InputStream in;
  private final boolean quotes;
  private byte separator = ',';

  /** An LF at {@link #limit} stops every scan, and a block's worth of room follows it. */
  private byte[] buffer;

  private long bufferOffset;
  private int position;
  private int limit;
  private boolean exhausted;
  private int pinned = -1;
  private long line;

  /** A bit for each byte not yet visited, of the block at {@link #blockStart}, that may matter. */
  private long marks;

  private int blockStart;

  /** Field i lies between the bytes at {@code bounds[i]} and {@code bounds[i + 1]}. */
  private int[] bounds = new int[32];

  private int fields;
  private long rowLine;
  private int quotedBreaks;
  private boolean anyQuoted;
  private boolean anyEscaped;
  private int malformedField;

  /** The stream stands at {@code offset}, which is in the given line. */
  RowScanner(InputStream in, long offset, long line, boolean quotes, int bufferBytes) {
    this.in = in;
    this.bufferOffset = offset;
    this.line = line;
    this.quotes = quotes;
    buffer = new byte[bufferBytes + BLOCK];
    buffer[0] = '\n';
    moveTo(0);
  }

  void separateBy(byte separator) {
    this.separator = separator;
    moveTo(position);
  }

  /** Where the next row starts. */
  long offset() {
    return bufferOffset + position;
  }

  /** The line on which the next row starts. */
  long line() {
    return line;
  }

  /** Keeps all bytes from here on, for {@link #rewind}. */
  void pin() {
    pinned = position;
  }

  void unpin() {
    pinned = -1;
  }

  void rewind(long offset, long line) {
    moveTo((int) (offset - bufferOffset));
    this.line = line;
  }

  private void moveTo(int index) {
    position = index;
    blockStart = index - BLOCK;
    marks = 0;
  }

  /** The byte so far ahead, or -1 beyond the end. */
  int peek(int ahead) throws IOException {
    while (position + ahead >= limit && !exhausted) {
      fill();
    }
    return position + ahead < limit ? buffer[position + ahead] & 0xff : -1;
  }

  /** Steps over one byte, or over CRLF. Returns it as {@link #peek} does, but any break as LF. */
  int take() throws IOException {
    int taken = peek(0);
    if (taken >= 0) {
      int length = taken == '\r' && peek(1) == '\n' ? 2 : 1;
      moveTo(position + length);
    }
    if (taken == '\r' || taken == '\n') {
      line++;
      return '\n';
    }
    return taken;
  }

  /** Steps over a line, whatever quotes it holds. */
  void skipLine() throws IOException {
    int taken;
    do {
      taken = take();
    } while (taken >= 0 && taken != '\n');
  }

  /** Moves on to the next row, which stays readable until the scanner moves again. */
  Found next() throws IOException {
    while (true) {
      int end = scan();
      if (end - position > MAX_ROW_BYTES) {
        return Found.TOO_LONG;
      }
      // The byte after the end must be known too: it may be the LF of a CRLF.
      if (end + 1 >= limit && !exhausted) {
        fill();
        continue;
      }
      if (position == limit) {
        moveTo(limit);
        return Found.END;
      }
      if (fields == 0) {
        return Found.UNCLOSED_QUOTE;
      }
      rowLine = line;
      line += quotedBreaks + 1;
      position = end + 1;
      if (position >= limit) {
        moveTo(limit);
      } else if (buffer[end] == '\r' && buffer[position] == '\n') {
        position++;
        dropMark();
      }
      return Found.ROW;
    }
  }

  private void dropMark() {
    if (marks == 0) {
      moveTo(position);
    } else {
      marks &= marks - 1;
    }
  }

  /** Returns where the row ends. Leaves no fields if the bytes end inside quotes. */
  private int scan() {
    byte[] bytes = buffer;
    long pending = marks;
    int block = blockStart;
    int count = 0;
    boolean inQuotes = false;
    int reopening = -1;
    bounds[0] = position - 1;
    quotedBreaks = 0;
    anyQuoted = false;
    anyEscaped = false;
    malformedField = -1;
    while (true) {
      while (pending == 0) {
        block += BLOCK;
        pending = Words.marks(bytes, block, separator);
      }
      int at = block + Long.numberOfTrailingZeros(pending);
      pending &= pending - 1;
      byte b = bytes[at];
      if (inQuotes) {
        if (b == '"') {
          inQuotes = false;
          if (bytes[at + 1] == '"') {
            reopening = at + 1;
            anyEscaped = true;
          } else if (!endsField(at + 1) && malformedField < 0) {
            malformedField = count;
          }
        } else if (at == limit) {
          fields = 0;
          return at;
        } else if (b == '\r' || (b == '\n' && bytes[at - 1] != '\r')) {
          quotedBreaks++;
        }
      } else if (b == separator) {
        if (count + 2 >= bounds.length) {
          bounds = Arrays.copyOf(bounds, bounds.length * 2);
        }
        bounds[++count] = at;
      } else if (b == '\n' || b == '\r') {
        bounds[++count] = at;
        fields = count;
        marks = pending;
        blockStart = block;
        return at;
      } else if (b == '"' && quotes && (at == reopening || skipSpaces(bounds[count] + 1) == at)) {
        inQuotes = true;
        anyQuoted = true;
      }
    }
  }

  private boolean endsField(int index) {
    byte next = buffer[skipSpaces(index)];
    return next == separator || next == '\n' || next == '\r';
  }

  private int skipSpaces(int index) {
    int at = index;
    while (buffer[at] == ' ' && separator != ' ') {
      at++;
    }
    return at;
  }

  private void fill() throws IOException {
    int kept = pinned >= 0 ? pinned : position;
    int capacity = buffer.length - BLOCK;
    byte[] target = limit - kept > capacity / 2 ? new byte[capacity * 2 + BLOCK] : buffer;
    System.arraycopy(buffer, kept, target, 0, limit - kept);
    buffer = target;
    bufferOffset += kept;
    limit -= kept;
    pinned = Math.min(pinned, 0);
    moveTo(position - kept);
    int room = buffer.length - BLOCK - limit;
    int read = in.readNBytes(buffer, limit, room);
    exhausted = read < room;
    limit += read;
    buffer[limit] = '\n';
  }

  /** Holds the row, and at least sixteen more bytes. */
  byte[] bytes() {
    return buffer;
  }

  int fields() {
    return fields;
  }

  /** Where a field starts, with its spaces and quotes. */
  int start(int field) {
    return bounds[field] + 1;
  }

  int end(int field) {
    return bounds[field + 1];
  }

  int rowEnd() {
    return bounds[fields];
  }

  long rowOffset() {
    return bufferOffset + start(0);
  }

  long rowLine() {
    return rowLine;
  }

  /** The first field with text after its closing quote, or -1. Such a field has no value. */
  int malformedField() {
    return malformedField;
  }

  boolean isQuoted(int field) {
    return anyQuoted && buffer[skipSpaces(start(field))] == '"';
  }

  /** A field as it stands in the file. */
  String raw(int field) {
    return new String(buffer, start(field), end(field) - start(field), StandardCharsets.UTF_8);
  }

  /** A field without its quotes. The row must not be malformed. */
  String text(int field) {
    if (!isQuoted(field)) {
      return raw(field);
    }
    int start = skipSpaces(start(field)) + 1;
    int end = end(field) - 1;
    while (buffer[end] != '"') {
      end--;
    }
    String inner = new String(buffer, start, end - start, StandardCharsets.UTF_8);
    return anyEscaped ? inner.replace("\"\"", "\"") : inner;
  }

  /** Whether the row has nothing but separators and white space from this field on. */
  boolean isBlankFrom(int field) {
    for (int at = start(field); at < rowEnd(); at++) {
      byte b = buffer[at];
      if (b != separator && b != ' ' && b != '\t') {
        return false;
      }
    }
    return true;
  }
}
