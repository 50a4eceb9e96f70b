package io.millrace.hdfsio.serial;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/**
 * Twins of {@code write} and {@code readFields} for the commonest Writables, by exact class. They
 * spare a chain of calls, and leave the general call site to the job's own classes, which the
 * compiler can then inline. Each says whether it applied.
 */
final class StockWritables {
  /** The longest text whose length Hadoop writes as one byte. */
  private static final int SHORT_TEXT = Byte.MAX_VALUE;

  private StockWritables() {}

  static boolean write(Object object, ByteSink sink) {
    Class<?> type = object.getClass();
    if (type == Text.class && ((Text) object).getLength() <= SHORT_TEXT) {
      int length = ((Text) object).getLength();
      int offset = sink.claim(1 + length);
      sink.array()[offset] = (byte) length;
      System.arraycopy(((Text) object).getBytes(), 0, sink.array(), offset + 1, length);
    } else if (type == IntWritable.class) {
      sink.writeInt(((IntWritable) object).get());
    } else if (type == LongWritable.class) {
      sink.writeLong(((LongWritable) object).get());
    } else {
      return false;
    }
    return true;
  }

  /** Applies only if the object takes up exactly {@code length} bytes. */
  static boolean read(@Nullable Object object, byte[] bytes, int offset, int length) {
    if (object == null) {
      return false;
    }
    Class<?> type = object.getClass();
    if (type == Text.class && length > 0 && bytes[offset] == length - 1) {
      ((Text) object).set(bytes, offset + 1, length - 1);
    } else if (type == IntWritable.class && length == Integer.BYTES) {
      ((IntWritable) object).set(Bytes.getInt(bytes, offset));
    } else if (type == LongWritable.class && length == Long.BYTES) {
      ((LongWritable) object).set(Bytes.getLong(bytes, offset));
    } else {
      return false;
    }
    return true;
  }
}
