package io.millrace.hdfsio.format;

import io.millrace.core.bytes.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** A twin writer for both APIs, which gathers records and hands them to its stream in bulk. */
abstract class BufferedRecordWriter<K, V> extends RecordWriter<K, V>
    implements org.apache.hadoop.mapred.RecordWriter<K, V> {
  private static final int DRAIN_BYTES = 120 << 10;

  final ByteSink buffer = new ByteSink(4 << 10);
  private final OutputStream out;
  private long drained;
  private boolean closed;

  BufferedRecordWriter(OutputStream out) {
    this.out = out;
  }

  static boolean isCompressed(Configuration conf) {
    return conf.getBoolean(FileOutputFormat.COMPRESS, false);
  }

  /** Appends a record to {@link #buffer}. */
  abstract void append(K key, V value) throws IOException;

  /** The number of bytes written so far, before compression. */
  final long position() {
    return drained + buffer.length();
  }

  @Override
  public final synchronized void write(K key, V value) throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    append(key, value);
    if (buffer.length() >= DRAIN_BYTES) {
      drain();
    }
  }

  private void drain() throws IOException {
    int length = buffer.length();
    buffer.truncate(0);
    drained += length;
    out.write(buffer.array(), 0, length);
  }

  @Override
  public final void close(TaskAttemptContext context) throws IOException {
    finish();
  }

  @Override
  public final void close(Reporter reporter) throws IOException {
    finish();
  }

  private synchronized void finish() throws IOException {
    if (!closed) {
      closed = true;
      try (out) {
        drain();
      }
    }
  }
}
