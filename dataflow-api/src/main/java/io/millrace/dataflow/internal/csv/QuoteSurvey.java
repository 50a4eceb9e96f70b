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

  QuoteSurvey(byte separator, boolean quotes) {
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
    byte[] bytes = new byte[(int) Math.min(length, BUFFER_BYTES) + Long.BYTES];
    long transitions = Effect.NONE.transitions();
    long lines = 0;
    boolean endedInCr = false;
    for (long left = length; left > 0; ) {
      pulse.beat();
      int count = in.readNBytes(bytes, 0, (int) Math.min(left, BUFFER_BYTES));
      if (count == 0) {
        break;
      }
      bytes[count] = 0;
      lines += lineBreaks(bytes, count) - (endedInCr && bytes[0] == '\n' ? 1 : 0);
      endedInCr = bytes[count - 1] == '\r';
      transitions = run(bytes, count, transitions);
      left -= count;
    }
    return new Effect(transitions, endedInCr && in.read() == '\n' ? lines - 1 : lines);
  }

  private static int lineBreaks(byte[] bytes, int count) {
    int breaks = 0;
    int at = 0;
    for (; at + Long.BYTES <= count; at += Long.BYTES) {
      long word = Words.at(bytes, at);
      long loneCrs = Words.matches(word, '\r') & ~Words.matches(Words.at(bytes, at + 1), '\n');
      breaks += Long.bitCount(Words.matches(word, '\n') | loneCrs);
    }
    for (; at < count; at++) {
      if (bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n')) {
        breaks++;
      }
    }
    return breaks;
  }

  private long run(byte[] bytes, int count, long before) {
    long fromStart = before;
    long fromUnquoted = before >>> UNQUOTED;
    long fromQuoted = before >>> QUOTED;
    long fromAfter = before >>> AFTER_QUOTE;
    for (int at = firstThatMatters(bytes, count); at < count; at++) {
      long step = table[bytes[at] & 0xff];
      fromStart = step >>> fromStart;
      fromUnquoted = step >>> fromUnquoted;
      fromQuoted = step >>> fromQuoted;
      fromAfter = step >>> fromAfter;
    }
    return entry(fromStart, fromUnquoted, fromQuoted, fromAfter);
  }

  /** Of bytes without a quote, the last that is no space has the effect of all before it. */
  private static int firstThatMatters(byte[] bytes, int count) {
    int at = 0;
    while (at + Long.BYTES <= count && Words.matches(Words.at(bytes, at), '"') == 0) {
      at += Long.BYTES;
    }
    do {
      at--;
    } while (at > 0 && bytes[at] == ' ');
    return Math.max(at, 0);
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
