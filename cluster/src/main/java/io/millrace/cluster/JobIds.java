package io.millrace.cluster;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbers the jobs of a process that runs a jobtracker. */
public final class JobIds {
  /** A number, as YARN's is, that differs between processes started in the same millisecond. */
  private static final long PROCESS =
      System.currentTimeMillis() * 10_000 + ThreadLocalRandom.current().nextInt(10_000);

  private static final AtomicInteger COUNT = new AtomicInteger();

  private JobIds() {}

  /** Spelled as Hadoop's {@code JobID} prints it. */
  public static String next() {
    String number = Integer.toString(COUNT.incrementAndGet());
    return "job_" + PROCESS + "_" + "0".repeat(Math.max(0, 4 - number.length())) + number;
  }
}
