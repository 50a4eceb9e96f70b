package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * A HyperLogLog sketch. It takes codes, each made of a hash's top 26 bits and the rank of the rest.
 * It keeps few codes as they are and counts them; many become registers, read with Ertl's estimator
 * (arXiv:1702.01284), which needs no tables of corrections.
 */
final class DistinctSketch {
  /** No hash has this code. */
  static final int NO_CODE = 0;

  private static final int INDEX_BITS = 13;
  private static final int REGISTERS = 1 << INDEX_BITS;
  private static final int RANK_BITS = 6;
  private static final int RANK_MASK = (1 << RANK_BITS) - 1;
  private static final int MAX_CODES = 1 << 10;
  private static final int STORED_AS_REGISTERS = -1;

  /** Sorted, and unused once there are registers. */
  private int[] codes = new int[2];

  private int codeCount;
  private byte @Nullable [] registers;

  static int codeOf(long hash) {
    long rest = hash << (Integer.SIZE - RANK_BITS);
    int rank = Long.numberOfLeadingZeros(rest | 1L << (Integer.SIZE - RANK_BITS)) + 1;
    return ((int) (hash >>> Integer.SIZE) & ~RANK_MASK) | rank;
  }

  int bytes() {
    return 2 * HeapValues.ARRAY_BYTES + (registers != null ? REGISTERS : 4 * codes.length);
  }

  void add(int code) {
    if (registers != null) {
      raise(registers, code);
      return;
    }
    int place = ~Arrays.binarySearch(codes, 0, codeCount, code);
    if (place < 0) {
      return;
    }
    if (codeCount == MAX_CODES) {
      raise(registers(), code);
      return;
    }
    if (codeCount == codes.length) {
      codes = Arrays.copyOf(codes, 2 * codeCount);
    }
    System.arraycopy(codes, place, codes, place + 1, codeCount++ - place);
    codes[place] = code;
  }

  void write(ByteSink out) throws IOException {
    if (registers != null) {
      WritableUtils.writeVInt(out, STORED_AS_REGISTERS);
      out.write(registers);
      return;
    }
    WritableUtils.writeVInt(out, codeCount);
    for (int i = 0; i < codeCount; i++) {
      out.writeInt(codes[i]);
    }
  }

  void merge(ByteSource in) throws IOException {
    int stored = WritableUtils.readVInt(in);
    if (stored == STORED_AS_REGISTERS) {
      byte[] ranks = registers();
      for (int i = 0; i < REGISTERS; i++) {
        ranks[i] = (byte) Math.max(ranks[i], in.readByte());
      }
    }
    for (int i = 0; i < stored; i++) {
      add(in.readInt());
    }
  }

  long estimate() {
    if (registers == null) {
      return codeCount;
    }
    int empty = 0;
    double sum = 0;
    for (byte rank : registers) {
      if (rank == 0) {
        empty++;
      } else {
        sum += Math.scalb(1.0, -rank);
      }
    }
    sum += REGISTERS * sigma((double) empty / REGISTERS);
    return Math.round((double) REGISTERS * REGISTERS / (2 * StrictMath.log(2) * sum));
  }

  private byte[] registers() {
    if (registers == null) {
      registers = new byte[REGISTERS];
      for (int i = 0; i < codeCount; i++) {
        raise(registers, codes[i]);
      }
      codes = new int[0];
    }
    return registers;
  }

  private static void raise(byte[] registers, int code) {
    int index = code >>> (Integer.SIZE - INDEX_BITS);
    registers[index] = (byte) Math.max(registers[index], code & RANK_MASK);
  }

  /** Ertl's weight of the share of registers that are empty, which is less than 1. */
  private static double sigma(double share) {
    double sum = share;
    double power = share * share;
    for (double weight = 1; sum + power * weight > sum; weight *= 2) {
      sum += power * weight;
      power *= power;
    }
    return sum;
  }
}
