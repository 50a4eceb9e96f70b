package io.millrace.tasktracker.exchange;

import io.millrace.core.page.Page;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.tracker.AttemptId;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.PageStore;
import io.millrace.tasktracker.memory.StoredPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pages that stay with their producer's tasktracker, readable from the moment they are added. */
final class PipelinedOutput {
  private final AttemptId producer;
  private final int partitionCount;
  private final PageStore store;
  private final Map<Integer, List<StoredPage>> partitions = new HashMap<>();
  private boolean finished;
  private boolean dropped;

  PipelinedOutput(AttemptId producer, int partitionCount, PageStore store) {
    this.producer = producer;
    this.partitionCount = partitionCount;
    this.store = store;
  }

  /** The producer's side. */
  EdgeOutput writer(AttemptMemory memory) {
    return new EdgeOutput() {
      @Override
      public int partitions() {
        return partitionCount;
      }

      @Override
      public void add(int partition, Page page) {
        memory.disown(page.bytes());
        append(partition, page);
      }

      @Override
      public void finish() {
        markFinished();
      }

      @Override
      public void abandon() {
        drop();
      }
    };
  }

  /** Waits for a partition's page with this number; null if the producer ended without it. */
  @Nullable StoredPage await(int partition, int sequence, Waiter waiter) throws IOException {
    Optional<StoredPage> page =
        waiter.await(
            this,
            () -> {
              List<StoredPage> pages = partitions.getOrDefault(partition, List.of());
              if (sequence < pages.size()) {
                return Optional.of(pages.get(sequence));
              }
              return finished || dropped ? Optional.empty() : null;
            });
    checkNotDropped();
    return page.orElse(null);
  }

  void drop() {
    synchronized (this) {
      dropped = true;
      partitions.clear();
      notifyAll();
    }
    store.close();
  }

  private synchronized void append(int partition, Page page) {
    List<StoredPage> pages = partitions.computeIfAbsent(partition, none -> new ArrayList<>(2));
    pages.add(store.add(PageOrigin.of(producer, partition, pages.size()), page));
    notifyAll();
  }

  private synchronized void markFinished() {
    finished = true;
    notifyAll();
  }

  private synchronized void checkNotDropped() throws IOException {
    if (dropped) {
      throw new IOException("its pages have been dropped");
    }
  }
}
