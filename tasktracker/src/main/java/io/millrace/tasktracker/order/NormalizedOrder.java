package io.millrace.tasktracker.order;

/**
 * An order that is the unsigned byte order of some form of each key, so that keys can be sorted by
 * radix, on any thread. Two keys are equal in it only if their bytes are equal.
 */
public abstract class NormalizedOrder implements KeyOrder {
  /** The answer of {@link #fixedLength} when lengths vary. */
  public static final int VARIABLE = Integer.MAX_VALUE;

  /** Eight bytes of a key's normal form from {@code depth} on, padded with zeros. */
  public abstract long word(byte[] bytes, int offset, int length, int depth);

  /** The length of a key's normal form. */
  public abstract int normalLength(byte[] bytes, int offset, int length);

  /** The length of every key's normal form, or {@link #VARIABLE}. */
  public abstract int fixedLength();

  @Override
  public final SortKey newKey() {
    return new Key();
  }

  private final class Key implements SortKey {
    private byte[] bytes = new byte[0];
    private int offset;
    private int length;
    private long firstWord;

    @Override
    public void point(byte[] bytes, int offset, int length) {
      this.bytes = bytes;
      this.offset = offset;
      this.length = length;
      firstWord = word(bytes, offset, length, 0);
    }

    @Override
    public int compareWith(SortKey other) {
      Key that = (Key) other;
      return firstWord != that.firstWord
          ? Long.compareUnsigned(firstWord, that.firstWord)
          : compareRest(that);
    }

    private int compareRest(Key that) {
      int ours = normalLength(bytes, offset, length);
      int theirs = normalLength(that.bytes, that.offset, that.length);
      for (int depth = Long.BYTES; depth < Math.min(ours, theirs); depth += Long.BYTES) {
        long left = word(bytes, offset, length, depth);
        long right = word(that.bytes, that.offset, that.length, depth);
        if (left != right) {
          return Long.compareUnsigned(left, right);
        }
      }
      return Integer.compare(ours, theirs);
    }
  }
}
