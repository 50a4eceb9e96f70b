package io.millrace.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The input of every job, a number a line, and the lines that the jobs must make of it. */
final class Numbers {
  static final String DIRECTORY = "/in";
  static final int COUNT = 24_000;
  private static final int FILES = 4;
  private static final int GROUPS = 97;
  private static final long PAUSE_MILLIS = 100;

  private Numbers() {}

  static void writeTo(FileSystem hdfs) throws IOException {
    for (int file = 0; file < FILES; file++) {
      try (var out = hdfs.create(new Path(DIRECTORY, "part-" + file))) {
        for (int number = file; number < COUNT; number += FILES) {
          out.write((number + "\n").getBytes(UTF_8));
        }
      }
    }
  }

  static long group(long number) {
    return number % GROUPS;
  }

  /** Makes a task last long enough to be hit, at no cost in CPU time. */
  static void pause() throws InterruptedException {
    Thread.sleep(PAUSE_MILLIS);
  }

  static List<String> plus(int added) {
    return LongStream.range(0, COUNT).mapToObj(number -> "" + (number + added)).toList();
  }

  /** The first so many numbers, each with the sum of its group. */
  private static List<String> withSums(int count) {
    long[] sums = new long[GROUPS];
    LongStream.range(0, COUNT).forEach(number -> sums[(int) group(number)] += number);
    return LongStream.range(0, count).mapToObj(n -> n + "\t" + sums[(int) group(n)]).toList();
  }

  static List<String> groupsWithSums() {
    return withSums(GROUPS);
  }

  static List<String> allWithSums() {
    return withSums(COUNT);
  }
}
