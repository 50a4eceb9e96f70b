package io.millrace.dataflow.internal.aggregate;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.Aggregate;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.tasktracker.hash.KeyHash;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Estimates how many different values there are, by the hashes of their canonical forms. */
public final class SketchFold extends Fold {
  private static final long SALT = 0x2545f4914f6cdd1dL;

  private final MapFunction<Object, @Nullable Object> value;
  private final Codec codec;
  private final ObjectCell<DistinctSketch> sketch;
  private final ByteSink canonical = new ByteSink(64);
  private final int[] codes = new int[Rows.CAPACITY];

  private SketchFold(Workspace workspace, MapFunction<?, ?> value) {
    this.value = Erased.cast(value);
    codec = workspace.newCodec();
    sketch = new ObjectCell<>(workspace);
  }

  public static <T> Aggregate<T, Long> of(MapFunction<? super T, ?> value) {
    return new Recipe<>(Long.class, workspace -> new SketchFold(workspace, value));
  }

  @Override
  void take(@Nullable Object element, int row) throws Exception {
    Object counted = element == null ? null : value.apply(element);
    if (counted == null) {
      codes[row] = DistinctSketch.NO_CODE;
      return;
    }
    canonical.truncate(0);
    codec.writeKey(counted, canonical);
    // A table is content with hashes that are evenly spread, but these must also look random.
    long hash = KeyHash.of(canonical.array(), 0, canonical.length());
    codes[row] = DistinctSketch.codeOf(KeyHash.mix(KeyHash.mix(hash, SALT), SALT));
  }

  @Override
  void add(Rows rows) {
    for (int row = 0; row < rows.count; row++) {
      if (codes[row] != DistinctSketch.NO_CODE) {
        byte[] page = rows.page(row);
        DistinctSketch held = sketchOf(page, rows.record(row));
        held.add(codes[row]);
        sketch.setSize(page, rows.record(row), held.bytes());
      }
    }
  }

  @Override
  void write(byte[] page, int record, ByteSink out) throws IOException {
    sketchOf(page, record).write(out);
  }

  @Override
  void merge(byte[] page, int record, ByteSource in) throws IOException {
    DistinctSketch held = sketchOf(page, record);
    held.merge(in);
    sketch.setSize(page, record, held.bytes());
  }

  @Override
  Object result(byte[] page, int record, @Nullable Object key) {
    return sketchOf(page, record).estimate();
  }

  private DistinctSketch sketchOf(byte[] page, int record) {
    if (!sketch.isSet(page, record)) {
      sketch.set(page, record, new DistinctSketch());
    }
    return sketch.get(page, record);
  }
}
