package io.millrace.dataflow.internal.csv;

import io.millrace.core.task.Pulse;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;

/**
 * Tells each piece of a file whether it starts inside quotes, which no look at its own bytes can.
 *
 * <p>{@link RowScanner}'s rules are an automaton of four states. All pieces are run through it at
 * once, each from every state, and the driver chains the results. A state is a shift: a byte's
 * entry in the table, shifted by one state, has the next in its low six bits.
 */
final class QuoteSurvey {
  private static final int FIELD_START = 0;
  private static final int UNQUOTED = 6;
  private static final int QUOTED = 12;
  private static final int AFTER_QUOTE = 18;
  private static final int STATE_BITS = 63;
  private static final int BUFFER_BYTES = 64 << 10;

  /** The state at some byte, and the lines that have ended since the first row began. */
  record Progress(int state, long lines) implements Serializable {
    static final Progress NONE = new Progress(FIELD_START, 0);
  }

  /** What a range of bytes does to each state, in the form of a table entry. */
  record Effect(long transitions, long lines) implements Serializable {
    static final Effect NONE = new Effect(entry(FIELD_START, UNQUOTED, QUOTED, AFTER_QUOTE), 0);

    Progress after(Progress before) {
      return new Progress(follow(transitions, before.state()), before.lines() + lines);
    }
  }

  private final long[] table = new long[256];
  private final byte separator;

  QuoteSurvey(byte separator, boolean quotes) {
    this.separator = separator;
    for (int b = 0; b < table.length; b++) {
      if (b == separator || b == '\n' || b == '\r') {
        table[b] = entry(FIELD_START, FIELD_START, QUOTED, FIELD_START);
      } else if (b == '"' && quotes) {
        table[b] = entry(QUOTED, UNQUOTED, AFTER_QUOTE, QUOTED);
      } else {
        table[b] = entry(b == ' ' ? FIELD_START : UNQUOTED, UNQUOTED, QUOTED, UNQUOTED);
      }
    }
  }

  private static long entry(long fieldStart, long unquoted, long quoted, long afterQuote) {
    return (fieldStart & STATE_BITS)
        | (unquoted & STATE_BITS) << UNQUOTED
        | (quoted & STATE_BITS) << QUOTED
        | (afterQuote & STATE_BITS) << AFTER_QUOTE;
  }

  private static int follow(long transitions, int state) {
    return (int) (transitions >>> state) & STATE_BITS;
  }

  /** Runs over so many bytes. A CRLF counts where its LF is. */
  Effect measure(InputStream in, long length, Pulse pulse) throws IOException {
    byte[] bytes = new byte[(int) Math.min(length, BUFFER_BYTES) + Words.BLOCK];
    Effect effect = Effect.NONE;
    int next = in.read();
    for (long left = length; left > 0 && next >= 0; ) {
      pulse.beat();
      bytes[0] = (byte) next;
      int wanted = (int) Math.min(left, BUFFER_BYTES);
      int read = in.readNBytes(bytes, 1, wanted);
      int count = Math.min(read + 1, wanted);
      next = read == wanted ? bytes[count] & 0xff : -1;
      bytes[count] = (byte) next;
      effect = run(bytes, count, effect);
      left -= count;
    }
    return effect;
  }

  /** Visits only quotes and line breaks. The byte after the last must be there too. */
  private Effect run(byte[] bytes, int count, Effect before) {
    long fromStart = before.transitions();
    long fromUnquoted = fromStart >>> UNQUOTED;
    long fromQuoted = fromStart >>> QUOTED;
    long fromAfter = fromStart >>> AFTER_QUOTE;
    long lines = before.lines();
    long quote = table['"'];
    int done = 0;
    for (int block = 0; block < count; block += Words.BLOCK) {
      long marks = Words.marks(bytes, block, '"');
      marks &= -1L >>> Math.max(0, block + Words.BLOCK - count);
      for (; marks != 0; marks &= marks - 1) {
        int at = block + Long.numberOfTrailingZeros(marks);
        if (bytes[at] == '"') {
          long text = entryOfText(bytes, done, at);
          fromStart = quote >>> (text >>> fromStart);
          fromUnquoted = quote >>> (text >>> fromUnquoted);
          fromQuoted = quote >>> (text >>> fromQuoted);
          fromAfter = quote >>> (text >>> fromAfter);
          done = at + 1;
        } else if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
          lines++;
        }
      }
    }
    long text = entryOfText(bytes, done, count);
    return new Effect(
        entry(text >>> fromStart, text >>> fromUnquoted, text >>> fromQuoted, text >>> fromAfter),
        lines);
  }

  /** Of bytes without a quote, the last that is not padding has the effect of them all. */
  private long entryOfText(byte[] bytes, int start, int end) {
    int last = end - 1;
    while (last > start && bytes[last] == ' ' && separator != ' ') {
      last--;
    }
    return start == end ? Effect.NONE.transitions() : table[bytes[last] & 0xff];
  }

  /** Moves a scanner past the next line break outside quotes, or else up to {@code end}. */
  void skipToRow(RowScanner rows, Progress progress, long end) throws IOException {
    int state = progress.state();
    while (rows.offset() < end) {
      int taken = rows.take();
      if (taken < 0 || (taken == '\n' && state != QUOTED)) {
        return;
      }
      state = follow(table[taken], state);
    }
  }
}
