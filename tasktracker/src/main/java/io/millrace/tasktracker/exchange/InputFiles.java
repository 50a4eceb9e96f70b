package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Slice;
import io.millrace.core.graph.WiredStage;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskMemory;
import io.millrace.core.tracker.AttemptId;
import io.millrace.hdfsio.pages.PageFileReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The materialized files that one attempt reads. Each file's index is read once for the whole
 * slice. The first files stay open until their last partition, and the others take turns with one
 * descriptor: evicting the oldest would close each file just before its next use.
 */
final class InputFiles {
  /** Shared by all attempts, because the limit on descriptors is the process's. */
  private static final Semaphore MAY_STAY_OPEN = new Semaphore(48);

  private final JobExchange.Directory directory;
  private final TaskMemory memory;
  private final Map<Integer, Map<AttemptId, PageFileReader>> readersOfEdge = new HashMap<>();
  private final Set<PageFileReader> stayingOpen = new HashSet<>();
  private @Nullable PageFileReader passing;

  InputFiles(JobExchange.Directory directory, TaskMemory memory) {
    this.directory = directory;
    this.memory = memory;
  }

  ProducerPages open(WiredStage.Inlet inlet, Slice slice, AttemptId producer, int partition)
      throws IOException {
    Map<AttemptId, PageFileReader> readers =
        readersOfEdge.computeIfAbsent(inlet.edge(), none -> new HashMap<>());
    PageFileReader known = readers.get(producer);
    PageFileReader reader =
        known != null
            ? known
            : directory
                .get()
                .open(
                    inlet.source().output(),
                    producer,
                    slice.firstPartition(),
                    slice.endPartition());
    readers.put(producer, reader);
    return new ProducerPages() {
      private int sequence;

      @Override
      public @Nullable PageLease next() throws IOException {
        admit(reader);
        Page page = reader.read(partition, sequence++, memory);
        if (page == null && partition == slice.endPartition() - 1) {
          readers.remove(producer);
          dismiss(reader);
        }
        return page == null ? null : memory.store(page);
      }
    };
  }

  void close() {
    IOUtils.closeStream(passing);
    stayingOpen.forEach(IOUtils::closeStream);
    MAY_STAY_OPEN.release(stayingOpen.size());
    stayingOpen.clear();
  }

  private void admit(PageFileReader reader) {
    if (reader.equals(passing) || stayingOpen.contains(reader)) {
      return;
    }
    if (MAY_STAY_OPEN.tryAcquire()) {
      stayingOpen.add(reader);
    } else {
      IOUtils.closeStream(passing);
      passing = reader;
    }
  }

  private void dismiss(PageFileReader reader) {
    IOUtils.closeStream(reader);
    if (stayingOpen.remove(reader)) {
      MAY_STAY_OPEN.release();
    }
  }
}
