package io.millrace.benchmarks.jobs;

import io.millrace.dataflow.Dataflow;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/** Takes TASKS STAGES REPORT, runs so many stages of empty tasks, and reports on the last. */
public final class EmptyTasks {
  private EmptyTasks() {}

  public static void main(String[] commandLine) throws Exception {
    Configuration conf = new Configuration();
    String[] args = new GenericOptionsParser(conf, commandLine).getRemainingArgs();
    // One number a task.
    conf.setLong(FileInputFormat.SPLIT_MAXSIZE, Long.BYTES);
    try (Dataflow flow = Dataflow.create(conf)) {
      for (int stage = 0; stage < Integer.parseInt(args[1]); stage++) {
        long start = System.nanoTime();
        long partitions =
            flow.range(0, Integer.parseInt(args[0]))
                .<Integer>mapPartitions((numbers, out) -> out.emit(1))
                .count();
        long nanos = System.nanoTime() - start;
        Files.write(Path.of(args[2]), List.of("partitions=" + partitions, "nanos=" + nanos));
      }
    }
  }
}
