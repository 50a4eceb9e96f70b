package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.SplittableRandom;

/** Lines of words from a vocabulary of a million, the nth commonest with a frequency of 1/n. */
final class ZipfText extends Input {
  private static final int VOCABULARY = 1_000_000;
  private static final int MEAN_WORDS_PER_LINE = 12;

  private final long bytesPerFile;

  ZipfText(long bytes, int files) {
    super("text-" + bytes + "-in" + files, files);
    this.bytesPerFile = bytes / files;
  }

  @Override
  Generator generator(SplittableRandom random) {
    byte[][] words = vocabulary(random);
    double[] cumulative = new double[VOCABULARY];
    double sum = 0;
    for (int rank = 0; rank < VOCABULARY; rank++) {
      sum += 1.0 / (rank + 1);
      cumulative[rank] = sum;
    }
    return out -> {
      long written = 0;
      while (written < bytesPerFile) {
        int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[VOCABULARY - 1]));
        byte[] word = words[found >= 0 ? found : -found - 1];
        written += word.length + 1;
        boolean endsLine = random.nextInt(MEAN_WORDS_PER_LINE) == 0 || written >= bytesPerFile;
        out.write(word);
        out.write(endsLine ? '\n' : ' ');
      }
    };
  }

  /** Distinct words of 2 to 12 letters, the common ones shorter, as in a natural language. */
  private static byte[][] vocabulary(SplittableRandom random) {
    Set<String> words = new LinkedHashSet<>();
    while (words.size() < VOCABULARY) {
      int rank = words.size();
      char[] letters = new char[2 + (int) Math.log10(rank + 1) + rank % 5];
      for (int i = 0; i < letters.length; i++) {
        letters[i] = (char) random.nextInt('a', 'z' + 1);
      }
      words.add(new String(letters));
    }
    return words.stream().map(word -> word.getBytes(US_ASCII)).toArray(byte[][]::new);
  }
}
