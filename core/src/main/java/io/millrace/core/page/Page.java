package io.millrace.core.page;

/**
 * Whole {@link Records}, back to back from the start of an array. Whoever is handed a page owns its
 * array. It is at most {@link #MAX_SIZE} long, unless it holds a single larger record.
 *
 * @param startsRun whether a sorted run begins here; the pages after it continue that run
 */
@SuppressWarnings("ArrayRecordComponent") // Handed over, never compared or copied.
public record Page(byte[] bytes, int length, int records, boolean startsRun) {
  public static final int OFFSET_BITS = 18;
  public static final int MAX_SIZE = 1 << OFFSET_BITS;
}
