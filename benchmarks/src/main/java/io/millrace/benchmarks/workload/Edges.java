package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;

/** Lines of "source TAB target", ten for each vertex, in no order. A few targets are popular. */
final class Edges extends Input {
  private static final int FILES = 2;
  private static final long EDGES_PER_VERTEX = 10;

  private final int vertices;

  Edges(int vertices) {
    super("edges-" + vertices, FILES);
    this.vertices = vertices;
  }

  @Override
  Generator generator(SplittableRandom random) {
    return out -> {
      for (long i = 0; i < vertices * EDGES_PER_VERTEX / FILES; i++) {
        double uniform = random.nextDouble();
        int target = (int) (uniform * uniform * vertices);
        out.write((random.nextInt(vertices) + "\t" + target + "\n").getBytes(US_ASCII));
      }
    };
  }
}
