package io.millrace.mapreduce.task;

import io.millrace.core.task.TaskMemory;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileSystem.Statistics;
import org.apache.hadoop.fs.FileSystem.Statistics.StatisticsData;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.TaskCounter;

/** Counts what an attempt used. Its thread is new, so the thread's totals are the attempt's. */
final class ResourceCounters {
  private final long collectionMillisAtStart = collectionMillis();

  @SuppressWarnings("deprecation") // Its successor has no figures for one thread.
  void addTo(Counters counters, TaskMemory memory) {
    for (Statistics statistics : FileSystem.getAllStatistics()) {
      StatisticsData data = statistics.getThreadStatistics();
      String scheme = statistics.getScheme();
      counters.findCounter(scheme, FileSystemCounter.BYTES_READ).increment(data.getBytesRead());
      counters
          .findCounter(scheme, FileSystemCounter.BYTES_WRITTEN)
          .increment(data.getBytesWritten());
      counters.findCounter(scheme, FileSystemCounter.READ_OPS).increment(data.getReadOps());
      counters
          .findCounter(scheme, FileSystemCounter.LARGE_READ_OPS)
          .increment(data.getLargeReadOps());
      counters.findCounter(scheme, FileSystemCounter.WRITE_OPS).increment(data.getWriteOps());
    }
    long cpuNanos = Math.max(0, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    counters.incrCounter(TaskCounter.CPU_MILLISECONDS, TimeUnit.NANOSECONDS.toMillis(cpuNanos));
    counters.incrCounter(TaskCounter.GC_TIME_MILLIS, collectionMillis() - collectionMillisAtStart);
    counters.incrCounter(TaskCounter.COMMITTED_HEAP_BYTES, Runtime.getRuntime().totalMemory());
    counters.incrCounter(TaskCounter.SPILLED_RECORDS, memory.spilledRecords());
    counters.incrCounter(TaskCounter.FAILED_SHUFFLE, 0);
    counters.incrCounter(TaskCounter.MERGED_MAP_OUTPUTS, 0);
  }

  private static long collectionMillis() {
    long millis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      millis += collector.getCollectionTime();
    }
    return millis;
  }
}
