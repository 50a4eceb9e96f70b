package io.millrace.tasktracker.exchange;

import io.millrace.core.page.Page;
import io.millrace.core.task.TaskMemory;
import io.millrace.hdfsio.pages.PageFileWriter;
import java.io.IOException;
import org.apache.hadoop.io.IOUtils;

/** Pages that go straight to a file. What a failed attempt wrote goes with the job's directory. */
final class MaterializedOutput implements EdgeOutput {
  private final PageFileWriter file;
  private final int partitions;
  private final TaskMemory memory;

  MaterializedOutput(PageFileWriter file, int partitions, TaskMemory memory) {
    this.file = file;
    this.partitions = partitions;
    this.memory = memory;
  }

  @Override
  public int partitions() {
    return partitions;
  }

  @Override
  public void add(int partition, Page page) throws IOException {
    file.write(partition, page);
    memory.free(page.bytes());
  }

  @Override
  public void finish() throws IOException {
    file.finish();
  }

  @Override
  public void abandon() {
    IOUtils.closeStream(file);
  }
}
