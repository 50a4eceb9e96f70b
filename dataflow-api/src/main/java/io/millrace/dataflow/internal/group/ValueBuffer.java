package io.millrace.dataflow.internal.group;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.Page;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.page.Records;
import io.millrace.core.task.KeptPage;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.StepContext;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Any number of encoded values, which are added, then read any number of times, then cleared. The
 * first page's worth lies in a reused array, so small groups cost no allocation; the rest may
 * spill.
 *
 * <p>Pages are pinned by the buffer and not by its readers, which users may abandon anywhere.
 */
public final class ValueBuffer {
  private final TaskMemory memory;
  private final long memoryLimit;
  private final Pulse pulse;
  private final Codec codec;
  private final int headLimit;
  private final ByteSink head = new ByteSink(256);
  private final PageWriter tail;
  private final List<TailPage> pages = new ArrayList<>();
  private final Queue<TailPage> pinned = new ArrayDeque<>();
  private long pinnedBytes;
  private boolean hasTail;

  public ValueBuffer(StepContext context, long memoryLimit) {
    this.memoryLimit = memoryLimit;
    memory = context.task().memory();
    pulse = context.task().pulse();
    codec = context.newCodec();
    headLimit = memory.pageSize();
    tail = new PageWriter(memory, memory.pageSize(), page -> pages.add(new TailPage(page)));
  }

  void add(byte[] bytes, int offset, int length) throws IOException {
    int size = Records.size(0, length);
    if (hasTail || size > headLimit - head.length()) {
      hasTail = true;
      tail.write(bytes, offset, 0, length);
    } else {
      int at = head.claim(size);
      Records.write(head.array(), at, bytes, offset, 0, length);
    }
  }

  /** Replaces the contents with the values that the current group has left. */
  public void fill(KeyGroups group) throws IOException {
    clear();
    while (group.hasValue()) {
      RecordCursor record = group.takeRecord();
      add(record.bytes(), record.valueOffset(), record.valueLength());
    }
    endAdding();
  }

  void endAdding() throws IOException {
    tail.endRun();
  }

  /** Reads from the start, until {@link #clear}. */
  public ValueReader read() {
    return new Reader();
  }

  public void clear() {
    head.truncate(0);
    if (hasTail) {
      while (!pinned.isEmpty()) {
        pinned.remove().unpin();
      }
      for (TailPage page : pages) {
        page.kept.drop();
      }
      pages.clear();
      hasTail = false;
    }
  }

  private final class TailPage {
    final KeptPage kept;
    final int length;
    private @Nullable PageLease lease;
    private byte @Nullable [] bytes;

    TailPage(Page page) {
      kept = memory.keep(page);
      length = page.length();
    }

    /** Valid until the next call on any page. */
    byte[] bytes() throws IOException {
      if (bytes == null) {
        // One other page always stays, or two readers in step would fetch a page for each value.
        while (pinned.size() > 1 && pinnedBytes + length > memoryLimit) {
          pinned.remove().unpin();
        }
        lease = kept.lease();
        bytes = lease.pin();
        pinned.add(this);
        pinnedBytes += length;
      }
      return bytes;
    }

    void unpin() {
      if (lease != null) {
        lease.release();
      }
      lease = null;
      bytes = null;
      pinnedBytes -= length;
    }
  }

  private final class Reader implements ValueReader {
    /** Null while the head is read. */
    private @Nullable TailPage page;

    private int nextPage;
    private int offset;
    private int end = head.length();

    @Override
    public boolean hasValue() {
      if (offset == end && nextPage < pages.size()) {
        page = pages.get(nextPage++);
        offset = 0;
        end = page.length;
      }
      return offset < end;
    }

    @Override
    public @Nullable Object readValue() throws IOException {
      pulse.beat();
      byte[] bytes = page == null ? head.array() : page.bytes();
      int value = Records.keyOffset(bytes, offset);
      int length = Records.valueLength(bytes, offset);
      offset = value + length;
      return codec.readValue(bytes, value, length);
    }
  }
}
