package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.Map;
import org.apache.hadoop.io.Writable;

/** Any other Writable: the bytes that it writes, which as a key are its identity and its order. */
final class WritableForm extends Form {
  private final Class<?> type;
  private final Constructor<?> constructor;
  private final ByteSink written = new ByteSink(64);
  private final ByteSource source = new ByteSource();

  private WritableForm(Forms forms, Class<?> type, Constructor<?> constructor) {
    super(forms, forms.table.register(type));
    this.type = type;
    this.constructor = constructor;
  }

  static Form of(Forms forms, Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return new WritableForm(forms, type, constructor);
    } catch (NoSuchMethodException e) {
      throw new Unwritable(type, "a Writable needs a constructor without parameters.");
    }
  }

  @Override
  void write(Object value, Slot slot) {
    if (out.isCanonical() && value instanceof Map) {
      throw new Unwritable(type, "equal ones can write different bytes. As a key, use a Map.");
    }
    written.truncate(0);
    try {
      ((Writable) value).write(written);
    } catch (IOException e) {
      Unwritable failure = new Unwritable(type, "its write method threw " + e);
      failure.initCause(e);
      throw failure;
    }
    out.writeBytes(written.array(), written.length());
  }

  @Override
  Object read(Slot slot) {
    byte[] bytes = in.readBytes();
    source.point(bytes, 0, bytes.length);
    try {
      Writable value = (Writable) constructor.newInstance();
      value.readFields(source);
      if (source.available() > 0) {
        throw new IOException(
            "readFields left " + source.available() + " of " + bytes.length + " bytes unread");
      }
      return value;
    } catch (IOException | ReflectiveOperationException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new DataflowException("Cannot read back a " + type.getName() + ": " + cause, e);
    }
  }
}
