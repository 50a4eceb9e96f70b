package io.millrace.tasktracker.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Remembers how a process's output ended. Safe for many threads. */
public final class LastLines {
  private static final int MAX_BYTES = 16 << 10;
  private static final int MAX_LINES = 20;

  private final byte[] tail = new byte[MAX_BYTES];
  private int length;

  public synchronized void add(byte[] bytes, int offset, int count) {
    int taken = Math.min(count, MAX_BYTES);
    int kept = Math.min(length, MAX_BYTES - taken);
    System.arraycopy(tail, length - kept, tail, 0, kept);
    System.arraycopy(bytes, offset + count - taken, tail, kept, taken);
    length = kept + taken;
  }

  /** A heading and the lines, each after a line break; empty if there are none. */
  public synchronized String quote(String heading) {
    List<String> lines = new ArrayList<>(new String(tail, 0, length, UTF_8).lines().toList());
    // Streaming's counters and status would crowd out the error.
    lines.removeIf(line -> line.isBlank() || line.startsWith("reporter:"));
    List<String> last = lines.subList(Math.max(0, lines.size() - MAX_LINES), lines.size());
    return last.isEmpty() ? "" : "\n" + heading + "\n    " + String.join("\n    ", last);
  }
}
