package io.millrace.hdfsio.format;

import java.io.IOException;
import org.apache.hadoop.mapred.RecordReader;

/** A twin behind the {@code mapred} API. */
final class MapredReader<K, V> implements RecordReader<K, V>, Positioned {
  private final SplitReader<K, V> reader;

  MapredReader(SplitReader<K, V> reader) {
    this.reader = reader;
  }

  @Override
  public boolean next(K key, V value) throws IOException {
    return reader.next(key, value);
  }

  @Override
  public K createKey() {
    return reader.createKey();
  }

  @Override
  public V createValue() {
    return reader.createValue();
  }

  @Override
  public long getPos() {
    return reader.position();
  }

  @Override
  public float getProgress() {
    return reader.progress();
  }

  @Override
  public long recordOffset() {
    return reader.recordOffset();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
