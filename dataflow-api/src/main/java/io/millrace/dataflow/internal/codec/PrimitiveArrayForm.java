package io.millrace.dataflow.internal.codec;

import io.millrace.core.bytes.Bytes;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * An array of primitives. The plain form is a length and a bulk copy. A key is each element as an
 * ordered number, and an end; but bytes are binary data, and go by their unsigned values.
 */
final class PrimitiveArrayForm extends Form {
  /** In the order of their tags. */
  private static final List<Class<?>> ELEMENTS =
      List.of(
          long.class,
          double.class,
          int.class,
          float.class,
          short.class,
          char.class,
          boolean.class,
          byte.class);

  private final Class<?> element;
  private final int width;

  private PrimitiveArrayForm(Forms forms, int tag) {
    super(forms, tag);
    int index = tag - Tag.PRIMITIVE_ARRAY;
    element = ELEMENTS.get(index);
    width = Long.BYTES >> (index / 2);
  }

  static Form of(Forms forms, int tag) {
    return new PrimitiveArrayForm(forms, tag);
  }

  static int tagOf(Class<?> type) {
    return Tag.PRIMITIVE_ARRAY + ELEMENTS.indexOf(type.getComponentType());
  }

  @Override
  void write(Object array, Slot slot) {
    int length = Array.getLength(array);
    if (array instanceof byte[] bytes) {
      out.writeBytes(bytes, length);
    } else if (out.isCanonical()) {
      for (int i = 0; i < length; i++) {
        out.writeNumber(orderedElement(array, i));
      }
      out.writeByte(Tag.END);
    } else {
      out.writeNumber(length);
      // The sink refuses what is too large, if the size does not wrap around.
      int at = out.sink().claim((int) Math.min(Integer.MAX_VALUE, (long) length * width));
      copyOut(array, out.sink().array(), at);
    }
  }

  @Override
  Object read(Slot slot) {
    if (element == byte.class) {
      return in.readBytes();
    } else if (in.isCanonical()) {
      return readKey();
    }
    int length = in.readSmallNumber();
    Object array = element == long.class ? new long[length] : Array.newInstance(element, length);
    copyIn(array, in.array(), in.take(length * width));
    return array;
  }

  private static void copyOut(Object array, byte[] bytes, int at) {
    if (array instanceof long[] longs) {
      for (int i = 0; i < longs.length; i++) {
        Bytes.putLong(bytes, at + Long.BYTES * i, longs[i]);
      }
    } else if (array instanceof double[] doubles) {
      view(bytes, at).asDoubleBuffer().put(doubles);
    } else if (array instanceof int[] ints) {
      view(bytes, at).asIntBuffer().put(ints);
    } else if (array instanceof float[] floats) {
      view(bytes, at).asFloatBuffer().put(floats);
    } else if (array instanceof short[] shorts) {
      view(bytes, at).asShortBuffer().put(shorts);
    } else if (array instanceof char[] chars) {
      view(bytes, at).asCharBuffer().put(chars);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < flags.length; i++) {
        bytes[at + i] = (byte) (flags[i] ? 1 : 0);
      }
    }
  }

  private static void copyIn(Object array, byte[] bytes, int at) {
    if (array instanceof long[] longs) {
      for (int i = 0; i < longs.length; i++) {
        longs[i] = Bytes.getLong(bytes, at + Long.BYTES * i);
      }
    } else if (array instanceof double[] doubles) {
      view(bytes, at).asDoubleBuffer().get(doubles);
    } else if (array instanceof int[] ints) {
      view(bytes, at).asIntBuffer().get(ints);
    } else if (array instanceof float[] floats) {
      view(bytes, at).asFloatBuffer().get(floats);
    } else if (array instanceof short[] shorts) {
      view(bytes, at).asShortBuffer().get(shorts);
    } else if (array instanceof char[] chars) {
      view(bytes, at).asCharBuffer().get(chars);
    } else {
      boolean[] flags = (boolean[]) array;
      for (int i = 0; i < flags.length; i++) {
        flags[i] = bytes[at + i] != 0;
      }
    }
  }

  private static ByteBuffer view(byte[] bytes, int at) {
    return ByteBuffer.wrap(bytes, at, bytes.length - at).order(ByteOrder.LITTLE_ENDIAN);
  }

  private long orderedElement(Object array, int i) {
    if (array instanceof long[] longs) {
      return longs[i];
    } else if (array instanceof int[] ints) {
      return ints[i];
    } else if (array instanceof double[] doubles) {
      return out.orderedBits(doubles[i]);
    } else if (array instanceof float[] floats) {
      return out.orderedBits(floats[i]);
    } else if (array instanceof short[] shorts) {
      return shorts[i];
    } else if (array instanceof char[] chars) {
      return chars[i];
    }
    return ((boolean[]) array)[i] ? 1 : 0;
  }

  private Object readKey() {
    int start = in.take(0);
    int length = 0;
    for (; in.hasMore(); length++) {
      in.readNumber();
    }
    in.start(in.array(), start, true);
    Object array = Array.newInstance(element, length);
    for (int i = 0; in.hasMore(); i++) {
      setElement(array, i, in.readNumber());
    }
    return array;
  }

  private static void setElement(Object array, int i, long ordered) {
    if (array instanceof long[] longs) {
      longs[i] = ordered;
    } else if (array instanceof int[] ints) {
      ints[i] = (int) ordered;
    } else if (array instanceof double[] doubles) {
      doubles[i] = Decoder.doubleOf(ordered);
    } else if (array instanceof float[] floats) {
      floats[i] = Decoder.floatOf((int) ordered);
    } else if (array instanceof short[] shorts) {
      shorts[i] = (short) ordered;
    } else if (array instanceof char[] chars) {
      chars[i] = (char) ordered;
    } else {
      ((boolean[]) array)[i] = ordered != 0;
    }
  }
}
