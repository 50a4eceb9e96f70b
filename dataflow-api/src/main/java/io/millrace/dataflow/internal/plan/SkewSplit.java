package io.millrace.dataflow.internal.plan;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Gives a partition that would hold up its stage to several tasks, by who produced its records. */
public final class SkewSplit {
  private static final int TIMES_THE_MEDIAN = 4;
  private static final long SMALLEST_BYTES = 256 << 10;

  private SkewSplit() {}

  /** The parts of a shuffled dataset, with more of them if any is skewed. */
  public static List<Part> of(Stored shuffled, Sizing sizing) throws IOException {
    List<Part> parts = shuffled.parts();
    long[] sizes = new long[parts.size()];
    for (int i = 0; i < sizes.length; i++) {
      sizes[i] = parts.get(i).bytes();
    }
    Arrays.sort(sizes);
    long piece = Math.max(SMALLEST_BYTES, shuffled.bytes() / sizing.tasksFor(shuffled.bytes()) / 2);
    long limit = Math.max(piece, TIMES_THE_MEDIAN * sizes[(sizes.length - 1) / 2]);
    List<Part> result = new ArrayList<>();
    for (Part part : parts) {
      if (part.bytes() > limit) {
        split(shuffled, part.number(), piece, result);
      } else {
        result.add(part);
      }
    }
    return result.size() == parts.size() ? parts : result;
  }

  private static void split(Stored shuffled, int partition, long pieceBytes, List<Part> pieces)
      throws IOException {
    for (int stage = 0; stage < shuffled.stages().size(); stage++) {
      List<Part> shares = new ArrayList<>();
      long[] weights = new long[shuffled.stages().get(stage).tasks().size()];
      long total = 0;
      for (int task = 0; task < weights.length; task++) {
        shares.add(shuffled.partOf(stage, task, task + 1, partition));
        weights[task] = shares.get(task).bytes();
        total += weights[task];
      }
      for (List<Part> run : Sizing.runs(shares, weights, (int) (total / pieceBytes) + 1)) {
        pieces.add(Part.merge(partition, run).isolated());
      }
    }
  }
}
