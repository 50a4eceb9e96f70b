package io.millrace.hdfsio.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** The twin of {@link TextOutputFormat}'s writer. */
final class LineWriter<K, V> extends BufferedRecordWriter<K, V> {
  /** Codecs whose bytes do not depend on how their input is cut into writes, as Snappy's do. */
  private static final Set<String> STREAMING_CODECS =
      Set.of(
          "org.apache.hadoop.io.compress.GzipCodec",
          "org.apache.hadoop.io.compress.DefaultCodec",
          "org.apache.hadoop.io.compress.DeflateCodec",
          "org.apache.hadoop.io.compress.BZip2Codec");

  private final byte[] separator;

  private LineWriter(OutputStream out, Configuration conf) {
    super(out);
    separator = conf.get(TextOutputFormat.SEPARATOR, "\t").getBytes(UTF_8);
  }

  static boolean serves(Configuration conf) {
    return Settings.FAST_PATHS.get(conf)
        && (!isCompressed(conf)
            || STREAMING_CODECS.contains(
                conf.get(FileOutputFormat.COMPRESS_CODEC, GzipCodec.class.getName())));
  }

  static @Nullable CompressionCodec codec(Configuration conf) {
    if (!isCompressed(conf)) {
      return null;
    }
    return ReflectionUtils.newInstance(
        conf.getClass(FileOutputFormat.COMPRESS_CODEC, GzipCodec.class, CompressionCodec.class),
        conf);
  }

  static <K, V> LineWriter<K, V> open(
      OutputStream file, @Nullable CompressionCodec codec, Configuration conf) throws IOException {
    try {
      return new LineWriter<>(codec == null ? file : codec.createOutputStream(file), conf);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(file);
      throw e;
    }
  }

  @Override
  void append(K key, V value) {
    boolean hasKey = key != null && !(key instanceof NullWritable);
    boolean hasValue = value != null && !(value instanceof NullWritable);
    if (hasKey) {
      appendObject(key);
    }
    if (hasValue) {
      if (hasKey) {
        appendSeparator();
      }
      appendObject(value);
    }
    if (hasKey || hasValue) {
      buffer.write('\n');
    }
  }

  private void appendSeparator() {
    if (separator.length == 1) {
      buffer.write(separator[0]);
    } else {
      buffer.write(separator);
    }
  }

  private void appendObject(Object object) {
    Class<?> type = object.getClass();
    if (object instanceof Text text) {
      buffer.write(text.getBytes(), 0, text.getLength());
    } else if (type == IntWritable.class) {
      appendDecimal(((IntWritable) object).get());
    } else if (type == LongWritable.class) {
      appendDecimal(((LongWritable) object).get());
    } else if (type == VIntWritable.class) {
      appendDecimal(((VIntWritable) object).get());
    } else if (type == VLongWritable.class) {
      appendDecimal(((VLongWritable) object).get());
    } else {
      buffer.write(object.toString().getBytes(UTF_8));
    }
  }

  private void appendDecimal(long number) {
    if (number < 0) {
      buffer.write('-');
    }
    // The least long has no positive counterpart, so the digits come from the negative.
    long rest = number < 0 ? number : -number;
    int digits = 1;
    for (long bound = -10; digits < 19 && rest <= bound; bound *= 10) {
      digits++;
    }
    int first = buffer.claim(digits);
    byte[] bytes = buffer.array();
    for (int i = first + digits - 1; i >= first; i--) {
      long quotient = rest / 10;
      bytes[i] = (byte) ('0' + quotient * 10 - rest);
      rest = quotient;
    }
  }
}
