package io.millrace.dataflow.internal.step;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.task.IdleCores;
import io.millrace.core.task.KeptPage;
import io.millrace.core.task.PageSource;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import io.millrace.tasktracker.sort.PageCursor;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs steps as a task would, on real memory and without the trackers. Each run is one task, and
 * closing fails if any of them has kept memory.
 */
public final class StepHarness implements AutoCloseable {
  public static final long ONE_PAGE = 512;
  public static final long AMPLE = 64 << 20;

  /** How one partition reaches a step. */
  public interface Input {
    void feed(Receiver receiver) throws Exception;
  }

  private final MemoryBudget budget;
  private final AttemptMemory memory;
  private final Pulse pulse = new Pulse();
  private final TaskContext task;
  private final TypeTable types = new TypeTable(StepHarness.class.getClassLoader());
  private final List<KeptPage> keptPages = new ArrayList<>();
  private int sideReads;

  public StepHarness(Path directory, long bytes) {
    this(directory, bytes, IdleCores.NONE);
  }

  public StepHarness(Path directory, long bytes, IdleCores cores) {
    budget = new MemoryBudget(bytes, 1);
    memory = new AttemptMemory(budget, directory.resolve("spill"), pulse);
    Map<String, Object> parts = Map.of("memory", memory, "idleCores", cores, "pulse", pulse);
    task =
        (TaskContext)
            Proxy.newProxyInstance(
                TaskContext.class.getClassLoader(),
                new Class<?>[] {TaskContext.class},
                (proxy, method, arguments) -> parts.get(method.getName()));
  }

  /** Elements that arrive one by one, as from a fused operator. */
  public static Input decoded(Iterable<? extends Pair<?, ?>> elements) {
    return receiver -> {
      for (Pair<?, ?> element : elements) {
        receiver.accept(element.key(), element.value());
      }
    };
  }

  /** Elements in pages, as an earlier stage leaves them. */
  public Stored stored(Iterable<? extends Pair<?, ?>> elements) throws IOException {
    Stored stored = new Stored();
    Codec codec = types.newCodec();
    ByteSink record = new ByteSink(256);
    for (Pair<?, ?> element : elements) {
      record.truncate(0);
      codec.writeKey(element.key(), record);
      int keyLength = record.length();
      codec.writeValue(element.value(), record);
      stored.writer.write(record.array(), 0, keyLength, record.length() - keyLength);
    }
    stored.writer.endRun();
    return stored;
  }

  /** What a step emits for one partition. */
  public <K, V> List<Pair<K, V>> run(Step step, Input partition) throws Exception {
    return run(step, List.of(partition), List.of());
  }

  /** What a step emits for several partitions in turn, each with the side at the same index. */
  public <K, V> List<Pair<K, V>> run(
      Step step, List<? extends Input> partitions, List<Stored> sides) throws Exception {
    List<Pair<K, V>> emitted = new ArrayList<>();
    run(step, partitions, sides, (K key, V value) -> emitted.add(new Pair<>(key, value)));
    return emitted;
  }

  /** Hands over what a step emits, and returns what it writes to the stage's output. */
  public <K, V> Stored run(
      Step step, List<? extends Input> partitions, List<Stored> sides, BiConsumer<K, V> emitted)
      throws Exception {
    Context context = new Context(sides);
    Receiver receiver =
        step.open(
            context,
            new Receiver() {
              @Override
              public void accept(@Nullable Object key, @Nullable Object value) {
                emitted.accept(Erased.cast(key), Erased.cast(value));
              }
            });
    try {
      for (Input partition : partitions) {
        receiver.start();
        partition.feed(receiver);
        receiver.end();
        context.partition++;
      }
      receiver.finish();
    } finally {
      receiver.close();
    }
    context.output.writer.endRun();
    return context.output;
  }

  /** What a stage's last step writes for these partitions. */
  public Stored written(Step step, Input... partitions) throws Exception {
    return run(
        step,
        List.of(partitions),
        List.of(),
        (key, value) -> {
          throw new AssertionError("A last step has emitted " + value);
        });
  }

  public Pulse pulse() {
    return pulse;
  }

  public long spilledRecords() {
    return memory.spilledRecords();
  }

  /** The bytes in memory now, those of stored elements included. */
  public long usedBytes() {
    return budget.used();
  }

  public int sideReads() {
    return sideReads;
  }

  @Override
  public void close() {
    try (memory) {
      keptPages.forEach(KeptPage::drop);
      assertThat(budget.used()).as("memory still held").isZero();
    }
  }

  /** Records in pages, which serve as a partition or as a side until the harness closes. */
  public final class Stored implements StoredElements, Input {
    private final List<KeptPage> pages = new ArrayList<>();
    private final PageWriter writer;
    private long records;
    private long bytes;

    private Stored() {
      writer =
          new PageWriter(
              memory,
              memory.pageSize(),
              page -> {
                KeptPage kept = memory.keep(page);
                pages.add(kept);
                keptPages.add(kept);
                records += page.records();
                bytes += page.length();
              });
    }

    public long records() {
      return records;
    }

    public long bytes() {
      return bytes;
    }

    @Override
    public void feed(Receiver receiver) throws Exception {
      receiver.acceptStored(this);
    }

    @Override
    public PageSource pages() {
      Iterator<KeptPage> unread = pages.iterator();
      return () -> unread.hasNext() ? unread.next().lease() : null;
    }

    @Override
    public void decodeInto(Receiver receiver) throws Exception {
      Codec codec = types.newCodec();
      try (PageCursor cursor = new PageCursor(pages(), pulse)) {
        while (cursor.next()) {
          receiver.accept(
              codec.readKey(cursor.bytes(), cursor.keyOffset()),
              codec.readValue(cursor.bytes(), cursor.valueOffset(), cursor.valueLength()));
        }
      }
    }
  }

  private final class Context implements StepContext {
    final Stored output = new Stored();
    final List<Stored> sides;
    int partition;

    Context(List<Stored> sides) {
      this.sides = sides;
    }

    @Override
    public TaskContext task() {
      return task;
    }

    @Override
    public long memory() {
      return memory.share();
    }

    @Override
    public Codec newCodec() {
      return types.newCodec();
    }

    @Override
    public StoredElements side() {
      sideReads++;
      return sides.get(partition);
    }

    @Override
    public RecordTarget output() {
      return output.writer::write;
    }
  }
}
