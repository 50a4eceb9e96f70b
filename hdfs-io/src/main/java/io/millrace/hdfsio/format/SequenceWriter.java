package io.millrace.hdfsio.format;

import io.millrace.core.bytes.Bytes;
import io.millrace.core.settings.Settings;
import io.millrace.hdfsio.serial.ObjectEncoder;
import io.millrace.hdfsio.serial.Serializations;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;

/** The twin of Hadoop's writer for an uncompressed SequenceFile of Writables. */
final class SequenceWriter<K, V> extends BufferedRecordWriter<K, V> {
  private final SequenceHeader header;
  private final ObjectEncoder<K> keys;
  private final ObjectEncoder<V> values;
  private long nextSync = SequenceFile.SYNC_INTERVAL;

  private SequenceWriter(
      OutputStream out, SequenceHeader header, ObjectEncoder<K> keys, ObjectEncoder<V> values)
      throws IOException {
    super(out);
    this.header = header;
    this.keys = keys;
    this.values = values;
    header.write(buffer);
  }

  static boolean serves(Configuration conf) {
    return Settings.FAST_PATHS.get(conf) && !isCompressed(conf);
  }

  /** Null unless both classes are plain Writables. */
  @SuppressWarnings("unchecked") // Each record is checked against the classes.
  static <K, V> @Nullable SequenceWriter<K, V> open(
      Path file, Class<?> keyClass, Class<?> valueClass, Configuration conf, Progressable progress)
      throws IOException {
    SequenceHeader header = SequenceHeader.create(keyClass, valueClass);
    Serializations serializations = new Serializations(conf);
    if (!header.holdsWritables(serializations)) {
      return null;
    }
    ObjectEncoder<K> keys = serializations.encoder((Class<K>) keyClass);
    ObjectEncoder<V> values = serializations.encoder((Class<V>) valueClass);
    return new SequenceWriter<>(
        file.getFileSystem(conf).create(file, progress), header, keys, values);
  }

  @Override
  void append(K key, V value) throws IOException {
    if (key.getClass() != header.keyClass()) {
      throw SequenceHeader.wrongClass("key", key, header.keyClass());
    }
    if (value.getClass() != header.valueClass()) {
      throw SequenceHeader.wrongClass("value", value, header.valueClass());
    }
    int intact = buffer.length();
    long sync = nextSync;
    try {
      if (position() >= sync) {
        buffer.writeInt(SequenceHeader.SYNC_ESCAPE);
        header.writeMarker(buffer);
        sync = position() + SequenceFile.SYNC_INTERVAL;
      }
      int lengths = buffer.claim(2 * Integer.BYTES);
      int keyStart = buffer.length();
      keys.encode(key, buffer);
      int keyLength = buffer.length() - keyStart;
      values.encode(value, buffer);
      Bytes.putInt(buffer.array(), lengths, buffer.length() - keyStart);
      Bytes.putInt(buffer.array(), lengths + Integer.BYTES, keyLength);
      nextSync = sync;
    } catch (IOException | RuntimeException | Error e) {
      // The caller may carry on, and half a record would spoil the file.
      buffer.truncate(intact);
      throw e;
    }
  }
}
