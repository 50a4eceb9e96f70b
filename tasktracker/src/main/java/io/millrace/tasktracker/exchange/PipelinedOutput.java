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
  /** What a consumer spends on each partition and page that it gets ahead of time. */
  private static final int BYTES_FOR_KEEPING = 32;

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
    Optional<StoredPage> page = waiter.await(this, () -> settled(partition, sequence));
    checkNotDropped();
    return page.orElse(null);
  }

  /** Hands a partition's pages to another process as they come, and counts them. */
  int send(int partition, int firstPage, PageOutlet outlet)
      throws IOException, InterruptedException {
    int sequence = firstPage;
    while (true) {
      if (settled(partition, sequence) == null) {
        outlet.flush();
      }
      Optional<StoredPage> next = awaitBriefly(partition, sequence);
      if (next == null) {
        outlet.stillWaiting();
      } else if (next.isEmpty()) {
        return sequence - firstPage;
      } else {
        send(next.get(), partition, sequence++, outlet);
      }
    }
  }

  /** For a producer that has finished. */
  void sendAhead(PageRequest request, PageOutlet outlet) throws IOException {
    long room = request.bytesAhead();
    for (int i = 1; i <= request.partitionsAhead(); i++) {
      int partition = request.partition() + i;
      List<StoredPage> pages = pagesOf(partition);
      room -= BYTES_FOR_KEEPING;
      for (StoredPage page : pages) {
        room -= BYTES_FOR_KEEPING + page.length();
      }
      if (room < 0) {
        return;
      }
      outlet.nextPartition(pages.size());
      for (int sequence = 0; sequence < pages.size(); sequence++) {
        send(pages.get(sequence), partition, sequence, outlet);
      }
    }
  }

  private synchronized List<StoredPage> pagesOf(int partition) throws IOException {
    checkNotDropped();
    return partitions.getOrDefault(partition, List.of());
  }

  private void send(StoredPage stored, int partition, int sequence, PageOutlet outlet)
      throws IOException {
    Page page = stored.pin(records -> {});
    try {
      outlet.send(PageOrigin.of(producer, partition, sequence), page);
    } finally {
      stored.unpin();
    }
  }

  @SuppressWarnings({"NullableOptional", "WaitNotInLoop"}) // The caller loops on null.
  private synchronized @Nullable Optional<StoredPage> awaitBriefly(int partition, int sequence)
      throws IOException, InterruptedException {
    if (settled(partition, sequence) == null) {
      wait(PageOutlet.PATIENCE_MILLIS);
    }
    checkNotDropped();
    return settled(partition, sequence);
  }

  /** The page with this number, empty if there will be none, or null if that is still open. */
  @SuppressWarnings("NullableOptional")
  private synchronized @Nullable Optional<StoredPage> settled(int partition, int sequence) {
    List<StoredPage> pages = partitions.getOrDefault(partition, List.of());
    if (sequence < pages.size()) {
      return Optional.of(pages.get(sequence));
    }
    return finished || dropped ? Optional.empty() : null;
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
