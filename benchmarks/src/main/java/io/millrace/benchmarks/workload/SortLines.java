package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;

/** Lines of 100 bytes with their line feed: random letters and digits, which no format quotes. */
final class SortLines extends Input {
  private static final int FILES = 2;
  private static final int LINE_BYTES = 100;
  private static final byte[] ALPHABET =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".getBytes(US_ASCII);

  private final long lines;

  SortLines(long lines) {
    super("lines-" + lines, FILES);
    this.lines = lines;
  }

  @Override
  Generator generator(SplittableRandom random) {
    byte[] line = new byte[LINE_BYTES];
    line[LINE_BYTES - 1] = '\n';
    return out -> {
      for (long i = 0; i < lines / FILES; i++) {
        for (int at = 0; at < LINE_BYTES - 1; at++) {
          line[at] = ALPHABET[random.nextInt(ALPHABET.length)];
        }
        out.write(line);
      }
    };
  }
}
