package io.millrace.mapreduce.oracle;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;

/** A user's own key, whose order is not that of its bytes. It hashes by its group alone. */
final class Pair implements WritableComparable<Pair> {
  private String group = "";
  private int rank;

  Pair() {}

  Pair(int number) {
    group = Integer.toString(number % 97 * 31, Character.MAX_RADIX);
    rank = 3 - number / 97;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeUTF(group);
    out.writeInt(rank);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    group = in.readUTF();
    rank = in.readInt();
  }

  @Override
  public int compareTo(Pair other) {
    return group.equals(other.group)
        ? Integer.compare(other.rank, rank)
        : group.compareTo(other.group);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Pair pair && compareTo(pair) == 0;
  }

  @Override
  public int hashCode() {
    return group.hashCode();
  }

  @Override
  public String toString() {
    return group + "/" + rank;
  }

  /** Disagrees with {@code compareTo}, which the old API still calls to find groups. */
  static final class BackwardBytes extends WritableComparator {
    BackwardBytes() {
      super(Pair.class);
    }

    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return -compareBytes(a, aStart, aLength, b, bStart, bLength);
    }
  }

  static final class ByGroup extends WritableComparator {
    ByGroup() {
      super(Pair.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return ((Pair) a).group.compareTo(((Pair) b).group);
    }
  }
}
