package io.millrace.dataflow.io;

import io.millrace.core.task.IdleCores;
import io.millrace.core.task.Pulse;
import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.codec.TypeTable;
import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import io.millrace.dataflow.internal.io.Writing;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import io.millrace.tasktracker.memory.AttemptMemory;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads sources and writes sinks as the engine does, serialization included, on one thread. */
public final class IoFixture implements SourcePlanning {
  private static final Configuration DEFAULTS = defaults();

  private final Configuration conf = new Configuration(DEFAULTS);
  private long splitBytes = 128 << 20;
  private long memory = 64 << 20;
  private @Nullable List<BadRow> rejected;
  private Supplier<String> place = () -> "nowhere";

  private static Configuration defaults() {
    Configuration conf = new Configuration();
    FastLocalFileSystem.install(conf);
    return conf;
  }

  /** Cuts files into pieces of this size. */
  public IoFixture splitEvery(long bytes) {
    splitBytes = bytes;
    return this;
  }

  public IoFixture withMemory(long bytes) {
    memory = bytes;
    return this;
  }

  /** Adds bad rows to this list. Otherwise one is a {@link DataflowException} that shows it all. */
  public IoFixture rejectingInto(List<BadRow> rows) {
    rejected = rows;
    return this;
  }

  /** What the source read last would give as its place. */
  public String place() {
    return place.get();
  }

  @Override
  public Configuration configuration() {
    return conf;
  }

  @Override
  public long splitBytes(long totalBytes) {
    return splitBytes;
  }

  @Override
  public <S extends Split, R extends Serializable> List<R> survey(
      List<S> splits, Survey<S, R> survey) throws IOException {
    Survey<S, R> shipped = ship(survey);
    List<R> findings = new ArrayList<>();
    try (Task<Void> task = new Task<>()) {
      for (S split : splits) {
        findings.add(ship(shipped.of(ship(split), task)));
      }
    }
    return findings;
  }

  public <T> List<T> read(Source<T> source) throws Exception {
    return read(source, source.split(this));
  }

  public <T> List<T> read(Source<T> source, List<Split> splits) throws Exception {
    Source<T> shipped = ship(source);
    try (Task<T> task = new Task<>()) {
      for (Split split : ship(new ArrayList<>(splits))) {
        shipped.read(split, task);
      }
      return task.rows;
    }
  }

  /** Writes these rows as a single part, and commits. */
  public <T> void write(Sink<T> sink, List<? extends T> rows) throws Exception {
    writeParts(sink, List.of(rows));
  }

  public <T> void writeParts(Sink<T> sink, List<? extends List<? extends T>> parts)
      throws Exception {
    Writing<T> writing = begin(sink);
    try {
      List<Serializable> receipts = new ArrayList<>();
      for (List<? extends T> rows : parts) {
        receipts.add(attempt(writing, receipts.size(), rows));
      }
      writing.commit(conf, receipts);
    } finally {
      ship(writing).abort(conf);
    }
  }

  /** Plans a write and sets it up. */
  public <T> Writing<T> begin(Sink<T> sink) throws IOException {
    Writing<T> writing = sink.plan(conf, UUID.randomUUID().toString());
    writing.setUp(conf);
    return writing;
  }

  /** Runs one attempt at a part, and returns its receipt. */
  public <T> Serializable attempt(Writing<T> writing, int part, List<? extends T> rows)
      throws Exception {
    try (Task<Void> task = new Task<>()) {
      Writing.Writer<T> writer = ship(writing).open(task, part);
      try {
        for (T row : rows) {
          writer.write(row);
        }
        return ship(writer.finish());
      } catch (Exception | Error e) {
        writer.abandon();
        throw e;
      }
    }
  }

  private static <S extends Serializable> S ship(S value) {
    return SerializationUtils.roundtrip(value);
  }

  /** A task with real memory, which spills to the temporary directory. */
  private final class Task<T> implements Reading<T>, AutoCloseable {
    final List<T> rows = new ArrayList<>();
    private final AttemptMemory pages;
    private final TaskContext context;

    Task() {
      Pulse pulse = new Pulse();
      Path spill = Path.of(System.getProperty("java.io.tmpdir"), "spill-" + UUID.randomUUID());
      pages = new AttemptMemory(new MemoryBudget(memory, 1), spill, pulse);
      ClassLoader loader = IoFixture.class.getClassLoader();
      Map<String, Object> parts =
          Map.of(
              "memory", pages,
              "idleCores", IdleCores.NONE,
              "pulse", pulse,
              "configuration", conf,
              "classLoader", loader);
      context =
          (TaskContext)
              Proxy.newProxyInstance(
                  loader,
                  new Class<?>[] {TaskContext.class},
                  (proxy, method, arguments) -> parts.get(method.getName()));
    }

    @Override
    public TaskContext task() {
      return context;
    }

    @Override
    public long memory() {
      return memory;
    }

    @Override
    public Codec newCodec() {
      return new TypeTable(context.classLoader()).newCodec();
    }

    @Override
    public void emit(T row) {
      rows.add(row);
    }

    @Override
    public void reject(BadRow row) {
      if (rejected == null) {
        throw new DataflowException(row.toString());
      }
      rejected.add(row);
    }

    @Override
    public void locate(Supplier<String> current) {
      place = current;
    }

    @Override
    public void close() {
      pages.close();
    }
  }
}
