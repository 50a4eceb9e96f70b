package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.bytes.Bytes;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * The least or greatest value in key order. A candidate is bytes: the length of its canonical form,
 * that form, and its plain form too unless the canonical one reads back exactly.
 */
public final class ExtremeFold extends Fold {
  private static final int KEY = Integer.BYTES;

  private final Workspace workspace;
  private final MapFunction<Object, @Nullable Object> value;
  private final boolean greatest;
  private final Codec codec;
  private final ObjectCell<byte[]> best;
  private final ByteSink candidates = new ByteSink(1024);
  private final int[] starts = new int[Rows.CAPACITY + 1];

  private ExtremeFold(Workspace workspace, MapFunction<?, ?> value, boolean greatest) {
    this.workspace = workspace;
    this.value = Erased.cast(value);
    this.greatest = greatest;
    codec = workspace.newCodec();
    best = new ObjectCell<>(workspace);
  }

  public static <T, V> Aggregate<T, V> of(
      MapFunction<? super T, ? extends V> value, boolean greatest) {
    return new Recipe<>(Object.class, workspace -> new ExtremeFold(workspace, value, greatest));
  }

  @Override
  void take(@Nullable Object element, int row) throws Exception {
    Object candidate = element == null ? null : value.apply(element);
    int start = starts[row];
    candidates.truncate(start);
    if (candidate != null) {
      candidates.claim(KEY);
      boolean exact = codec.writeKey(candidate, candidates);
      Bytes.putInt(candidates.array(), start, candidates.length() - start - KEY);
      if (!exact) {
        codec.writeValue(candidate, candidates);
      }
    }
    starts[row + 1] = candidates.length();
    workspace.batchBytes += candidates.length() - start;
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      offer(rows.page(row), rows.record(row), starts[row], starts[row + 1]);
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    if (best.isSet(page, record)) {
      WritableUtils.writeVInt(out, best.get(page, record).length);
      out.write(best.get(page, record));
    } else {
      WritableUtils.writeVInt(out, 0);
    }
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    int length = WritableUtils.readVInt(in);
    candidates.truncate(0);
    candidates.claim(length);
    in.readFully(candidates.array(), 0, length);
    offer(page, record, 0, length);
  }

  @Override
  @Nullable Object result(byte[] page, int record, @Nullable Object key) {
    if (!best.isSet(page, record)) {
      return null;
    }
    byte[] held = best.get(page, record);
    int keyEnd = keyEnd(held, 0);
    return keyEnd == held.length
        ? codec.readKey(held, KEY)
        : codec.readValue(held, keyEnd, held.length - keyEnd);
  }

  private void offer(byte[] page, int record, int from, int to) {
    if (from < to && (!best.isSet(page, record) || beats(from, best.get(page, record)))) {
      best.set(page, record, Arrays.copyOfRange(candidates.array(), from, to));
      best.setSize(page, record, HeapValues.ARRAY_BYTES + to - from);
    }
  }

  private boolean beats(int candidate, byte[] held) {
    byte[] bytes = candidates.array();
    int comparison =
        Arrays.compareUnsigned(
            bytes, candidate + KEY, keyEnd(bytes, candidate), held, KEY, keyEnd(held, 0));
    return greatest ? comparison > 0 : comparison < 0;
  }

  private static int keyEnd(byte[] bytes, int candidate) {
    return candidate + KEY + Bytes.getInt(bytes, candidate);
  }
}
