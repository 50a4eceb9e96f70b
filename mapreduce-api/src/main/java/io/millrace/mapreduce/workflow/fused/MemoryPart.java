package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.page.Page;
import io.millrace.core.task.KeptPage;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;

/**
 * An attempt's memory with its share divided among halves.
 *
 * @param countsSpills true for one half only, so that no record is counted twice
 */
record MemoryPart(TaskMemory whole, int parts, boolean countsSpills) implements TaskMemory {
  @Override
  public long share() {
    return whole.share() / parts;
  }

  @Override
  public int pageSize() {
    return whole.pageSize();
  }

  @Override
  public long spilledRecords() {
    return countsSpills ? whole.spilledRecords() : 0;
  }

  @Override
  public byte[] allocate(int size) throws IOException {
    return whole.allocate(size);
  }

  @Override
  public void free(byte[] array) {
    whole.free(array);
  }

  @Override
  public long[] allocateLongs(int length) throws IOException {
    return whole.allocateLongs(length);
  }

  @Override
  public void free(long[] array) {
    whole.free(array);
  }

  @Override
  public KeptPage keep(Page page) {
    return whole.keep(page);
  }

  @Override
  public PageLease store(Page page) {
    return whole.store(page);
  }
}
