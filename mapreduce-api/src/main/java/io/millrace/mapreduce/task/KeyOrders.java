package io.millrace.mapreduce.task;

import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.hdfsio.serial.Serializations;
import io.millrace.tasktracker.order.BytesOrder;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NormalizedOrder;
import io.millrace.tasktracker.order.NumberOrder;
import io.millrace.tasktracker.order.SortKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.jspecify.annotations.Nullable;

/** Finds the fastest order that agrees with a Hadoop comparator. */
final class KeyOrders {
  private KeyOrders() {}

  static KeyOrder of(
      RawComparator<?> comparator, Class<Object> keyClass, Serializations serializations)
      throws IOException {
    if (comparator instanceof WritableComparator writable
        && keyClass.equals(writable.getKeyClass())
        && serializations.isPlainWritable(keyClass)) {
      NormalizedOrder normalized = normalized(comparator.getClass(), keyClass);
      if (normalized != null) {
        return normalized;
      }
      if (comparesObjects(writable)) {
        ObjectDecoder<Object> decoder = serializations.decoder(keyClass);
        return () -> new DecodedKey(writable, decoder);
      }
    }
    return () -> new RawKey(comparator);
  }

  /** By exact class, since a job may register any comparator for a stock key. */
  private static @Nullable NormalizedOrder normalized(Class<?> comparator, Class<?> key) {
    if (comparator == Text.Comparator.class) {
      return BytesOrder.afterVInt();
    } else if (comparator == IntWritable.Comparator.class) {
      return NumberOrder.integers(Integer.BYTES);
    } else if (comparator == LongWritable.Comparator.class) {
      return NumberOrder.integers(Long.BYTES);
    } else if (comparator == LongWritable.DecreasingComparator.class) {
      return NumberOrder.integers(Long.BYTES).descending();
    } else if (comparator == BytesWritable.Comparator.class) {
      return BytesOrder.afterHeader(Integer.BYTES);
    } else if (comparator == DoubleWritable.Comparator.class) {
      return NumberOrder.floating(Double.BYTES);
    } else if (comparator == FloatWritable.Comparator.class) {
      return NumberOrder.floating(Float.BYTES);
    } else if (comparator == ShortWritable.Comparator.class) {
      return NumberOrder.integers(Short.BYTES);
    } else if (comparator == ByteWritable.Comparator.class) {
      return NumberOrder.integers(Byte.BYTES);
    } else if (comparator == BooleanWritable.Comparator.class
        || comparator == NullWritable.Comparator.class
        || comparator == MD5Hash.Comparator.class) {
      return BytesOrder.afterHeader(0);
    } else if (comparator == WritableComparator.class
        && (key == VIntWritable.class || key == VLongWritable.class)) {
      return NumberOrder.variableLength();
    }
    return null;
  }

  /** Whether the comparator inherits the raw comparison that deserializes both keys each time. */
  private static boolean comparesObjects(WritableComparator comparator) {
    try {
      Class<?>[] raw = {byte[].class, int.class, int.class, byte[].class, int.class, int.class};
      return comparator.getClass().getMethod("compare", raw).getDeclaringClass()
          == WritableComparator.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("Every RawComparator has this method", e);
    }
  }

  private static final class RawKey implements SortKey {
    private final RawComparator<?> comparator;
    private byte[] bytes = new byte[0];
    private int offset;
    private int length;

    RawKey(RawComparator<?> comparator) {
      this.comparator = comparator;
    }

    @Override
    public void point(byte[] bytes, int offset, int length) {
      this.bytes = bytes;
      this.offset = offset;
      this.length = length;
    }

    @Override
    public int compareWith(SortKey other) {
      RawKey that = (RawKey) other;
      return comparator.compare(bytes, offset, length, that.bytes, that.offset, that.length);
    }
  }

  /** Deserializes a key once for all the comparisons that it takes part in. */
  private static final class DecodedKey implements SortKey {
    private final WritableComparator comparator;
    private final ObjectDecoder<Object> decoder;
    private WritableComparable<?> key;

    DecodedKey(WritableComparator comparator, ObjectDecoder<Object> decoder) {
      this.comparator = comparator;
      this.decoder = decoder;
      key = comparator.newKey();
    }

    @Override
    public void point(byte[] bytes, int offset, int length) {
      try {
        key = (WritableComparable<?>) decoder.decode(key, bytes, offset, length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public int compareWith(SortKey other) {
      return comparator.compare(key, ((DecodedKey) other).key);
    }
  }
}
