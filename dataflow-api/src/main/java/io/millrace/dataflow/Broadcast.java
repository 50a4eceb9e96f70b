package io.millrace.dataflow;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.io.ByteSource;
import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.ship.Cargo;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value that is sent to the job once, and decoded once on each tasktracker. Tasks share it, so
 * they must not change it.
 */
public final class Broadcast<T> implements Serializable {
  private static final long serialVersionUID = 1;

  /** By cargo and class loader, for as long as there is memory to spare. */
  private static final Cache<List<Object>, Object> DECODED =
      CacheBuilder.newBuilder().softValues().maximumSize(64).build();

  private final Cargo cargo;
  private transient @Nullable T value;

  Broadcast(T value, Codec codec) {
    ByteSink bytes = new ByteSink(256);
    codec.writeValue(value, bytes);
    cargo = new Cargo(ByteSource.wrap(bytes.array()).slice(0, bytes.length()));
    this.value = value;
  }

  public T get() {
    if (value == null) {
      RunningTask running = RunningTask.current();
      List<Object> key = List.of(cargo.id(), running.task().classLoader());
      value = Erased.cast(DECODED.asMap().computeIfAbsent(key, absent -> decode(running)));
    }
    return value;
  }

  private Object decode(RunningTask running) {
    try (InputStream in = cargo.open(running.depot())) {
      byte[] bytes = in.readAllBytes();
      return Erased.cast(running.newCodec().readValue(bytes, 0, bytes.length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
