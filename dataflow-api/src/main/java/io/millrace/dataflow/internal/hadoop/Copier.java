package io.millrace.dataflow.internal.hadoop;

import io.millrace.core.bytes.ByteSink;
import io.millrace.dataflow.DataflowException;
import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.hdfsio.serial.ObjectEncoder;
import io.millrace.hdfsio.serial.Serializations;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/**
 * Copies the Writables that Hadoop code reuses, so that a dataset's elements can be kept. The copy
 * is of the class that the target's loader has under the same name. Other objects pass as they are.
 */
final class Copier {
  private interface Method {
    Object copy(Object original) throws IOException;
  }

  private final Configuration source;
  private final Configuration target;
  private final Map<Class<?>, Method> methods = new HashMap<>();
  private final ByteSink bytes = new ByteSink(64);

  Copier(Configuration source, Configuration target) {
    this.source = source;
    this.target = target;
  }

  @Nullable Object copy(@Nullable Object original) throws IOException {
    if (original == null || original instanceof NullWritable) {
      return original;
    }
    Class<?> type = original.getClass();
    if (type == Text.class) {
      return new Text((Text) original);
    } else if (type == LongWritable.class) {
      return new LongWritable(((LongWritable) original).get());
    } else if (type == IntWritable.class) {
      return new IntWritable(((IntWritable) original).get());
    } else if (type == DoubleWritable.class) {
      return new DoubleWritable(((DoubleWritable) original).get());
    }
    Method method = methods.get(type);
    if (method == null) {
      method = methodFor(type);
      methods.put(type, method);
    }
    return method.copy(original);
  }

  @SuppressWarnings("unchecked") // Both are used for objects of this one class.
  private Method methodFor(Class<?> type) throws IOException {
    Class<?> twin =
        type.getClassLoader() == null ? type : target.getClassByNameOrNull(type.getName());
    boolean isShared = twin == null || twin == type;
    if (!Writable.class.isAssignableFrom(type) || !canBeMade(type)) {
      if (isShared) {
        return original -> original;
      }
      throw new DataflowException(
          type.getName()
              + " must be a Writable with a constructor that takes nothing, to pass to or from a"
              + " mapper or reducer that has static state");
    }
    ObjectEncoder<Object> encoder = new Serializations(source).encoder((Class<Object>) type);
    ObjectDecoder<Object> decoder =
        new Serializations(target).decoder((Class<Object>) (twin == null ? type : twin));
    return original -> {
      bytes.truncate(0);
      encoder.encode(original, bytes);
      // Rows of a database often have a write method only because the interface demands one.
      if (bytes.length() == 0 && isShared) {
        return original;
      }
      return decoder.decode(null, bytes.array(), 0, bytes.length());
    };
  }

  private static boolean canBeMade(Class<?> type) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0) {
        return true;
      }
    }
    return false;
  }
}
