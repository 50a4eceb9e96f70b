package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;

/** A week's web log: tab-separated user, time, page and seconds spent. A few pages are popular. */
final class Visits extends Input {
  private static final int FILES = 4;
  private static final int VISITS_PER_USER = 40;
  private static final int PAGES = 100_000;
  private static final long FIRST_SECOND = 1_700_000_000;
  private static final int WEEK_SECONDS = 7 * 86_400;

  private final int visits;

  Visits(int visits) {
    super("visits-" + visits, FILES);
    this.visits = visits;
  }

  @Override
  Generator generator(SplittableRandom random) {
    return out -> {
      for (int i = 0; i < visits / FILES; i++) {
        int user = random.nextInt(1 + visits / VISITS_PER_USER);
        long time = FIRST_SECOND + random.nextInt(WEEK_SECONDS);
        int page = (int) Math.pow(PAGES, random.nextDouble());
        String line = user + "\t" + time + "\t/item/" + page + "\t" + random.nextInt(300) + "\n";
        out.write(line.getBytes(US_ASCII));
      }
    };
  }
}
