package io.millrace.tasktracker.shuffle;

import io.millrace.core.task.PageSink;
import io.millrace.core.task.TaskMemory;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;

/** Appends each record to the open page of its partition. */
public final class PartitionedWriter implements EdgeWriter {
  private static final int MIN_PAGE_SIZE = 256;

  private final PageWriter[] writers;

  public PartitionedWriter(TaskMemory memory, PageSink sink, long memoryLimit) {
    writers = new PageWriter[sink.partitions()];
    long fitting = Math.max(MIN_PAGE_SIZE, memoryLimit / Math.max(1, writers.length));
    int pageSize = (int) Math.min(memory.pageSize(), fitting);
    for (int i = 0; i < writers.length; i++) {
      int partition = i;
      writers[i] = new PageWriter(memory, pageSize, page -> sink.add(partition, page));
    }
  }

  int partitions() {
    return writers.length;
  }

  public PageWriter partition(int partition) {
    return writers[partition];
  }

  @Override
  public void write(RecordBatch batch) throws IOException {
    byte[] bytes = batch.bytes();
    for (int i = 0; i < batch.size(); i++) {
      writers[batch.partition(i)].write(
          bytes, batch.start(i), batch.keyLength(i), batch.valueLength(i));
    }
  }

  @Override
  public void finish() throws IOException {
    for (PageWriter writer : writers) {
      writer.endRun();
    }
  }
}
