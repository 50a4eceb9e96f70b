package io.millrace.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Defaults;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.ByteSource;
import io.millrace.core.graph.Payload;
import java.io.EOFException;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a message by the shape of its type: records, sealed interfaces, enums, lists, payloads,
 * durations, strings and primitives. Strings and records may be null, except in a list. The bytes
 * name no class, so they can only become that type. Safe for many threads.
 */
public final class Codec<T> {
  private interface Writer {
    void write(Object value, ByteSink out) throws IOException, ReflectiveOperationException;
  }

  private interface Reader {
    @Nullable Object read(ByteSource in) throws IOException, ReflectiveOperationException;
  }

  private record Form(Writer writer, Reader reader) {}

  private final Class<T> type;
  private final boolean stored;
  private final Form form;
  private int version = 1;

  /** Throws {@link IllegalArgumentException} if a part of the type has no encoding. */
  public Codec(Class<T> type) {
    this(type, false);
  }

  private Codec(Class<T> type, boolean stored) {
    this.type = type;
    this.stored = stored;
    form = formOf(type);
  }

  private Codec(Class<T> type, Type[] parts) {
    this.type = type;
    this.stored = false;
    Form[] forms = new Form[parts.length];
    for (int i = 0; i < forms.length; i++) {
      forms[i] = nullable(formOf(parts[i]));
    }
    form = values(forms);
  }

  /**
   * For bytes that a later release must read. They stay readable if enums and sealed interfaces
   * gain names, and records gain components at their end, which old bytes leave zero, empty or
   * null.
   */
  public static <T> Codec<T> stored(Class<T> type) {
    return new Codec<>(type, true);
  }

  /** For a fixed number of values, such as a method's arguments. Any of them may be null. */
  public static Codec<Object[]> ofValues(Type... types) {
    return new Codec<>(Object[].class, types);
  }

  /** The hash of the type's shape. */
  public int version() {
    return version;
  }

  /** Refuses the other side unless the two hashes are equal. */
  public static void checkVersion(int theirs, int ours) throws IOException {
    if (theirs != ours) {
      throw new IOException(
          "The other side runs another version of Millrace."
              + " The jobtracker, tasktrackers and clients must all be of one");
    }
  }

  /** Unless they are to be stored, the bytes start with the {@link #version}. */
  public byte[] encode(T message) {
    ByteSink out = new ByteSink(256);
    if (!stored) {
      out.writeInt(version);
    }
    try {
      form.writer.write(message, out);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalArgumentException("Cannot encode a " + message.getClass().getName(), e);
    }
    return Arrays.copyOf(out.array(), out.length());
  }

  public T decode(byte[] bytes) throws IOException {
    ByteSource in = new ByteSource();
    in.point(bytes, 0, bytes.length);
    if (!stored) {
      checkVersion(in.readInt(), version);
    }
    try {
      Object message = form.reader.read(in);
      if (message == null || in.available() > 0) {
        throw new IOException("it does not end where it should");
      }
      return type.cast(message);
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      throw new IOException("A " + type.getSimpleName() + " message is damaged: " + e, e);
    }
  }

  private Form formOf(Type part) {
    if (part instanceof ParameterizedType list && list.getRawType() == List.class) {
      note("List");
      return list(formOf(list.getActualTypeArguments()[0]));
    }
    if (!(part instanceof Class<?> plain)) {
      throw new IllegalArgumentException("No encoding for " + part);
    }
    note(plain.getName());
    if (plain.isRecord()) {
      return nullable(record(plain));
    } else if (plain.isEnum()) {
      Object[] constants = plain.getEnumConstants();
      note(Arrays.toString(constants));
      List<String> names = new ArrayList<>();
      for (Object constant : constants) {
        names.add(((Enum<?>) constant).name());
      }
      return new Form(
          (value, out) -> writeTag(Arrays.asList(constants).indexOf(value), names, out),
          in -> constants[readTag(names, in)]);
    }
    return plain.isSealed() && plain.isInterface()
        ? choice(plain.getPermittedSubclasses())
        : leaf(plain);
  }

  private void note(String shape) {
    version = version * 31 + shape.hashCode();
  }

  private static Form leaf(Class<?> type) {
    if (type == int.class || type == Integer.class) {
      return new Form((v, out) -> WritableUtils.writeVInt(out, (int) v), WritableUtils::readVInt);
    } else if (type == long.class || type == Long.class) {
      return new Form(
          (v, out) -> WritableUtils.writeVLong(out, (long) v), WritableUtils::readVLong);
    } else if (type == float.class) {
      return new Form((v, out) -> out.writeFloat((float) v), ByteSource::readFloat);
    } else if (type == boolean.class) {
      return new Form((v, out) -> out.writeBoolean((boolean) v), ByteSource::readBoolean);
    } else if (type == Payload.class) {
      return new Form(
          (v, out) -> writeBytes(((Payload) v).toByteArray(), out),
          in -> Payload.of(readBytes(in)));
    } else if (type == String.class) {
      return nullable(
          new Form(
              (v, out) -> writeBytes(((String) v).getBytes(UTF_8), out),
              in -> new String(readBytes(in), UTF_8)));
    } else if (type == Duration.class) {
      return new Form(
          (v, out) -> WritableUtils.writeVLong(out, TimeUnit.NANOSECONDS.convert((Duration) v)),
          in -> Duration.ofNanos(WritableUtils.readVLong(in)));
    } else if (type == void.class) {
      return new Form((v, out) -> {}, in -> null);
    }
    throw new IllegalArgumentException("No encoding for " + type);
  }

  private static Form nullable(Form present) {
    return new Form(
        (value, out) -> {
          out.writeBoolean(value != null);
          if (value != null) {
            present.writer.write(value, out);
          }
        },
        in -> in.readBoolean() ? present.reader.read(in) : null);
  }

  private static Form values(Form[] forms) {
    return new Form(
        (value, out) -> {
          for (int i = 0; i < forms.length; i++) {
            forms[i].writer.write(((Object[]) value)[i], out);
          }
        },
        in -> readValues(forms, in));
  }

  private static @Nullable Object[] readValues(Form[] forms, ByteSource in)
      throws IOException, ReflectiveOperationException {
    @Nullable Object[] values = new Object[forms.length];
    for (int i = 0; i < forms.length; i++) {
      values[i] = forms[i].reader.read(in);
    }
    return values;
  }

  private static Form list(Form element) {
    return new Form(
        (value, out) -> {
          WritableUtils.writeVInt(out, ((List<?>) value).size());
          for (Object item : (List<?>) value) {
            element.writer.write(item, out);
          }
        },
        in -> {
          List<@Nullable Object> items = new ArrayList<>();
          for (int left = readSize(in); left > 0; left--) {
            items.add(element.reader.read(in));
          }
          return List.copyOf(items);
        });
  }

  private Form choice(Class<?>[] alternatives) {
    List<String> names = new ArrayList<>();
    Form[] forms = new Form[alternatives.length];
    for (int i = 0; i < forms.length; i++) {
      names.add(alternatives[i].getSimpleName());
      forms[i] = formOf(alternatives[i]);
    }
    return new Form(
        (value, out) -> {
          int tag = 0;
          while (!alternatives[tag].isInstance(value)) {
            tag++;
          }
          writeTag(tag, names, out);
          forms[tag].writer.write(value, out);
        },
        in -> forms[readTag(names, in)].reader.read(in));
  }

  private void writeTag(int tag, List<String> names, ByteSink out) throws IOException {
    if (stored) {
      out.writeUTF(names.get(tag));
    } else {
      out.write(tag);
    }
  }

  private int readTag(List<String> names, ByteSource in) throws IOException {
    if (!stored) {
      return in.readUnsignedByte();
    }
    String name = in.readUTF();
    if (!names.contains(name)) {
      throw new IOException(name + " is not among " + names);
    }
    return names.indexOf(name);
  }

  private Form record(Class<?> record) {
    RecordComponent[] components = record.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    Method[] accessors = new Method[components.length];
    Form[] forms = new Form[components.length];
    for (int i = 0; i < forms.length; i++) {
      note(components[i].getName());
      types[i] = components[i].getType();
      forms[i] = formOf(components[i].getGenericType());
      accessors[i] = components[i].getAccessor();
      accessors[i].setAccessible(true);
    }
    Constructor<?> constructor = canonicalConstructor(record, types);
    return new Form(
        (value, out) -> {
          if (stored) {
            out.write(forms.length);
          }
          for (int i = 0; i < forms.length; i++) {
            forms[i].writer.write(accessors[i].invoke(value), out);
          }
        },
        in ->
            constructor.newInstance(stored ? readStored(forms, types, in) : readValues(forms, in)));
  }

  private static @Nullable Object[] readStored(Form[] forms, Class<?>[] types, ByteSource in)
      throws IOException, ReflectiveOperationException {
    int present = in.readUnsignedByte();
    if (present > forms.length) {
      throw new IOException("a later version of Millrace wrote it");
    }
    @Nullable Object[] values =
        Arrays.copyOf(readValues(Arrays.copyOf(forms, present), in), forms.length);
    for (int i = present; i < values.length; i++) {
      Object empty =
          types[i] == List.class ? List.of() : types[i] == Payload.class ? Payload.EMPTY : null;
      values[i] = empty != null ? empty : Defaults.defaultValue(types[i]);
    }
    return values;
  }

  private static Constructor<?> canonicalConstructor(Class<?> record, Class<?>[] types) {
    try {
      Constructor<?> constructor = record.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(record + " is not a record", e);
    }
  }

  private static void writeBytes(byte[] bytes, ByteSink out) throws IOException {
    WritableUtils.writeVInt(out, bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(ByteSource in) throws IOException {
    byte[] bytes = new byte[readSize(in)];
    in.readFully(bytes);
    return bytes;
  }

  /** Checked, so that a damaged size allocates nothing. */
  private static int readSize(ByteSource in) throws IOException {
    int size = WritableUtils.readVInt(in);
    if (size < 0 || size > in.available()) {
      throw new EOFException("a size of " + size + " with " + in.available() + " bytes left");
    }
    return size;
  }
}
