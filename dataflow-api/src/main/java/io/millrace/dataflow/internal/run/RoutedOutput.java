package io.millrace.dataflow.internal.run;

import io.millrace.core.page.Page;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.step.RecordTarget;
import io.millrace.tasktracker.shuffle.PartitionedWriter;
import java.io.IOException;

/** Divides a task's records among the partitions of its output, and measures those. */
final class RoutedOutput implements RecordTarget, PageSink {
  private final Routing routing;
  private final PageSink sink;
  private final TaskResult result;
  private final PartitionedWriter pages;

  RoutedOutput(
      Routing routing,
      TaskPlan task,
      PageSink sink,
      TaskMemory memory,
      long limit,
      TaskResult result) {
    this.routing = routing;
    this.sink = sink;
    this.result = result;
    result.firstPartition = routing.isForward() ? task.partitions().get(0).index() : 0;
    result.partitionBytes =
        new long[routing.isForward() ? task.partitions().size() : routing.partitions()];
    // Forwarding has only one page open at a time.
    pages = new PartitionedWriter(memory, this, routing.isForward() ? Long.MAX_VALUE : limit);
  }

  void start(int partition) {
    routing.start(partition);
  }

  @Override
  public void write(byte[] source, int from, int keyLength, int valueLength) throws IOException {
    pages
        .partition(routing.partitionOf(source, from, keyLength))
        .write(source, from, keyLength, valueLength);
  }

  void end(int partition) throws IOException {
    if (routing.isForward()) {
      pages.partition(partition).endRun();
    }
  }

  void finish() throws IOException {
    pages.finish();
    result.product = routing.sample();
  }

  @Override
  public int partitions() {
    return sink.partitions();
  }

  @Override
  public void add(int partition, Page page) throws IOException {
    result.partitionBytes[partition - result.firstPartition] += page.length();
    result.storedRecords += page.records();
    sink.add(partition, page);
  }
}
