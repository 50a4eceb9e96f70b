package io.millrace.tasktracker.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Page;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.PageLease;
import io.millrace.core.task.PageSink;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import io.millrace.tasktracker.order.KeyOrder;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Both ends of a sorted edge, on real memory, without the trackers around them. */
final class Shuffle {
  /** The key has one character a byte. */
  record Row(int partition, String key, int value) {}

  private final Path spillFile;
  private final long capacity;
  private final IdleCores cores;
  private long spilledRecords;

  Shuffle(Path spillFile, long capacity, IdleCores cores) {
    this.spillFile = spillFile;
    this.capacity = capacity;
    this.cores = cores;
  }

  long spilledRecords() {
    return spilledRecords;
  }

  /** What the consumers read, one after the other. All memory must have come back by then. */
  List<Row> run(
      List<List<Row>> producers, int partitions, KeyOrder order, @Nullable Combiner combiner)
      throws IOException {
    MemoryBudget budget = new MemoryBudget(capacity, 1);
    Pulse pulse = new Pulse();
    List<Row> read = new ArrayList<>();
    try (AttemptMemory memory = new AttemptMemory(budget, spillFile, pulse)) {
      TaskContext context = context(Map.of("memory", memory, "idleCores", cores, "pulse", pulse));
      StoringSink sink = new StoringSink(memory, partitions);
      for (List<Row> rows : producers) {
        write(rows, EdgeWriter.sorted(context, sink, order, combiner, capacity));
      }
      for (int partition = 0; partition < partitions; partition++) {
        Queue<PageLease> pages = sink.pages.get(partition);
        try (SortedInput input = new SortedInput(context, pages::poll, order, capacity)) {
          read(input.records(), partition, read);
        }
      }
      assertThat(budget.used()).as("memory still held").isZero();
      spilledRecords = memory.spilledRecords();
    }
    assertThat(spillFile).doesNotExist();
    return read;
  }

  static void read(RecordCursor cursor, int partition, List<Row> rows) throws IOException {
    while (cursor.next()) {
      byte[] bytes = cursor.bytes();
      String key =
          new String(bytes, cursor.keyOffset(), cursor.keyLength(), StandardCharsets.ISO_8859_1);
      for (int copy = 0; copy < cursor.copies(); copy++) {
        rows.add(new Row(partition, key, Bytes.getInt(bytes, cursor.valueOffset())));
      }
    }
  }

  /** Appends the key and the value, and returns where the key ended. */
  static int encode(Row row, ByteSink sink) {
    byte[] key = row.key().getBytes(StandardCharsets.ISO_8859_1);
    sink.write(key, 0, key.length);
    sink.writeInt(row.value());
    return sink.length() - Integer.BYTES;
  }

  private static void write(List<Row> rows, EdgeWriter writer) throws IOException {
    RecordBatch batch = new RecordBatch();
    for (Row row : rows) {
      batch.endRecord(encode(row, batch.startRecord()), row.partition());
      if (batch.isFull()) {
        writer.write(batch);
        batch.clear();
      }
    }
    writer.write(batch);
    writer.finish();
  }

  private static TaskContext context(Map<String, Object> parts) {
    return (TaskContext)
        Proxy.newProxyInstance(
            TaskContext.class.getClassLoader(),
            new Class<?>[] {TaskContext.class},
            (proxy, method, arguments) -> parts.get(method.getName()));
  }

  private static final class StoringSink implements PageSink {
    final List<Queue<PageLease>> pages = new ArrayList<>();
    private final AttemptMemory memory;

    StoringSink(AttemptMemory memory, int partitions) {
      this.memory = memory;
      while (pages.size() < partitions) {
        pages.add(new ArrayDeque<>());
      }
    }

    @Override
    public int partitions() {
      return pages.size();
    }

    @Override
    public void add(int partition, Page page) {
      pages.get(partition).add(memory.store(page));
    }
  }
}
