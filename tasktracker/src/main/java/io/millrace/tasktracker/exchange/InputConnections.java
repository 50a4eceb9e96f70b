package io.millrace.tasktracker.exchange;

import io.millrace.core.graph.Slice;
import io.millrace.core.page.Page;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.TaskMemory;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The streams over which one attempt fetches pages from other processes. The one that was read
 * longest ago makes way for a new one, and goes on from the same page if it is read again.
 */
final class InputConnections {
  private static final int MAX_OPEN = 16;

  private final RemotePages remote;
  private final TaskMemory memory;
  private final Waiter waiter;
  private final PagesAhead ahead;
  private final Map<Fetch, RemotePages.Stream> streams = new LinkedHashMap<>(32, 0.75f, true);

  InputConnections(RemotePages remote, TaskMemory memory, Waiter waiter) {
    this.remote = remote;
    this.memory = memory;
    this.waiter = waiter;
    ahead = new PagesAhead(memory);
  }

  ProducerPages open(String address, PageRequest request, Slice slice) throws IOException {
    ProducerPages here = ahead.take(request);
    if (here != null) {
      return here;
    }
    Fetch fetch = new Fetch(address, ahead.widen(request, slice));
    var unused = fetch.stream();
    return fetch;
  }

  void close() {
    streams.values().forEach(IOUtils::closeStream);
    streams.clear();
  }

  private final class Fetch implements ProducerPages {
    private final String address;
    private final PageRequest request;
    private int received;

    Fetch(String address, PageRequest request) {
      this.address = address;
      this.request = request;
    }

    @Override
    public @Nullable PageLease next() throws IOException {
      RemotePages.Stream stream = stream();
      Optional<Page> page = waiter.during(() -> Optional.ofNullable(stream.next(memory)));
      if (page.isEmpty()) {
        ahead.keep(request, stream.ahead());
        IOUtils.closeStream(streams.remove(this));
        return null;
      }
      received++;
      return memory.store(page.get());
    }

    RemotePages.Stream stream() throws IOException {
      RemotePages.Stream stream = streams.get(this);
      if (stream == null) {
        if (streams.size() == MAX_OPEN) {
          IOUtils.closeStream(streams.remove(streams.keySet().iterator().next()));
        }
        stream = waiter.during(() -> remote.open(address, request.from(received)));
        streams.put(this, stream);
      }
      return stream;
    }
  }
}
