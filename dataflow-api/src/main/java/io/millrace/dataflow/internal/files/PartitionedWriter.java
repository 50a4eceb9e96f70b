package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.TaskMemory;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.tasktracker.order.BytesOrder;
import io.millrace.tasktracker.sort.ExternalSort;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a part as one file for each partition folder, keeping the order of its rows. The first few
 * folders are written as rows come. Rows for any others are sorted by folder and written last.
 */
final class PartitionedWriter<T> implements Writing.Writer<T> {
  private static final int MAX_OPEN_FILES = 8;
  private static final long MEMORY_FOR_EACH_FILE = 8 << 20;

  private final AttemptFiles<T> files;
  private final Class<T> type;
  private final TaskScope scope;
  private final RowFolders<T> folders;
  private final int maxOpenFiles;

  /** The open files share one half of the memory, and the sort has the other. */
  private final long half;

  private final Map<String, AttemptFiles<T>.OpenFile> open = new LinkedHashMap<>();
  private @Nullable Overflow overflow;

  PartitionedWriter(AttemptFiles<T> files, FileLayout<T> layout, TaskScope scope) {
    this.files = files;
    this.type = layout.writer().type();
    this.scope = scope;
    folders = new RowFolders<>(layout, files.isLocal());
    half = scope.memory() / 2;
    maxOpenFiles =
        (int) Math.max(1, Math.min(MAX_OPEN_FILES, scope.memory() / MEMORY_FOR_EACH_FILE));
  }

  @Override
  public void write(T row) throws IOException {
    String folder = folders.of(row);
    AttemptFiles<T>.OpenFile file = open.get(folder);
    if (file == null && open.size() < maxOpenFiles) {
      file = files.create(folder, half / maxOpenFiles);
      open.put(folder, file);
    }
    if (file != null) {
      file.write(row);
      return;
    }
    if (overflow == null) {
      overflow = new Overflow();
    }
    overflow.add(folder, row);
  }

  @Override
  public Receipt finish() throws IOException {
    for (AttemptFiles<T>.OpenFile file : open.values()) {
      file.close();
    }
    open.clear();
    if (overflow != null) {
      overflow.writeAll();
    }
    closeSort();
    return files.receipt();
  }

  @Override
  public void abandon() {
    try {
      closeSort();
    } finally {
      files.abandon();
    }
  }

  private void closeSort() {
    Overflow closing = overflow;
    overflow = null;
    if (closing != null) {
      closing.sort.close();
    }
  }

  private final class Overflow {
    private final Codec codec = scope.newCodec();
    private final ByteSink record = new ByteSink(256);
    private final ExternalSort sort =
        new ExternalSort(scope.task(), BytesOrder.afterHeader(0), half);
    private final PageWriter pages;

    Overflow() {
      TaskMemory memory = scope.task().memory();
      pages = new PageWriter(memory, memory.pageSize(), page -> sort.add(memory.store(page)));
    }

    void add(String folder, T row) throws IOException {
      record.truncate(0);
      record.write(folder.getBytes(UTF_8));
      int keyLength = record.length();
      codec.writeValue(row, record);
      pages.write(record.array(), 0, keyLength, record.length() - keyLength);
    }

    void writeAll() throws IOException {
      pages.endRun();
      RecordCursor rows = sort.read();
      boolean more = rows.next();
      while (more) {
        String folder = new String(rows.bytes(), rows.keyOffset(), rows.keyLength(), UTF_8);
        byte[] key = folder.getBytes(UTF_8);
        AttemptFiles<T>.OpenFile file = files.create(folder, half);
        do {
          scope.task().pulse().beat();
          Object row = codec.readValue(rows.bytes(), rows.valueOffset(), rows.valueLength());
          for (int copy = rows.copies(); copy > 0; copy--) {
            file.write(type.cast(requireNonNull(row)));
          }
          more = rows.next();
        } while (more
            && rows.keyLength() == key.length
            && Bytes.equal(rows.bytes(), rows.keyOffset(), key, 0, key.length));
        file.close();
      }
    }
  }
}
