package io.millrace.mapreduce.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileSystem.Statistics;
import org.apache.hadoop.fs.FileSystem.Statistics.StatisticsData;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Counter;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that a reader or writer moves, from the calling thread's statistics. */
final class ByteMeter {
  private final List<Statistics> ofScheme = new ArrayList<>();
  private final boolean writes;
  private final Counter counter;
  private ThreadView view;

  /** Counts nothing if there is no path. */
  @SuppressWarnings("deprecation") // Its successor has no figures for one thread.
  ByteMeter(@Nullable Path path, Configuration conf, boolean writes, Counter counter)
      throws IOException {
    this.writes = writes;
    this.counter = counter;
    if (path != null) {
      String scheme = path.getFileSystem(conf).getUri().getScheme();
      for (Statistics statistics : FileSystem.getAllStatistics()) {
        if (statistics.getScheme().equals(scheme)) {
          ofScheme.add(statistics);
        }
      }
    }
    view = new ThreadView(ofScheme);
  }

  /** A reading to give to {@link #countSince} on the same thread. */
  long read() {
    ThreadView current = view;
    if (current.thread != Thread.currentThread()) {
      current = new ThreadView(ofScheme);
      view = current;
    }
    long bytes = 0;
    for (StatisticsData data : current.data) {
      bytes += writes ? data.getBytesWritten() : data.getBytesRead();
    }
    return bytes;
  }

  void countSince(long reading) {
    long moved = read() - reading;
    if (moved != 0) {
      counter.increment(moved);
    }
  }

  private static final class ThreadView {
    final Thread thread = Thread.currentThread();
    final StatisticsData[] data;

    ThreadView(List<Statistics> all) {
      data = new StatisticsData[all.size()];
      for (int i = 0; i < data.length; i++) {
        data[i] = all.get(i).getThreadStatistics();
      }
    }
  }
}
