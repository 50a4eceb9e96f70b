package io.millrace.dataflow.internal.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * A place for values, such as a record's component or a list's elements. Its values are mostly of
 * one class, so it remembers the form that it last used.
 */
final class Slot {
  /** Members below this level share a slot, or trees of pairs would add slots without end. */
  private static final int MAX_LEVEL = 6;

  private final Forms forms;
  private final Encoder out;
  private final Decoder in;
  private final Type genericType;
  private final Class<?> declared;
  private final int level;
  private final @Nullable Slot[] members = new Slot[2];

  private @Nullable Class<?> writtenClass;
  private @Nullable Form writtenForm;
  private boolean writtenIsDeclared;
  private @Nullable Form declaredForm;
  private @Nullable Form identifiedForm;

  Slot(Forms forms, Type type) {
    this(forms, type, 0);
  }

  private Slot(Forms forms, Type type, int level) {
    this.forms = forms;
    this.level = level;
    out = forms.out;
    in = forms.in;
    genericType = type;
    Type raw = type instanceof ParameterizedType generic ? generic.getRawType() : type;
    declared = raw instanceof Class<?> known ? known : Object.class;
  }

  static boolean needsNoForm(Class<?> type) {
    return type == String.class
        || type == Long.class
        || type == Integer.class
        || type == Double.class;
  }

  /** The class that the program expects here, or Object. */
  Class<?> declared() {
    return declared;
  }

  /** The slot for the first or second type argument of a pair, an Optional or a container. */
  Slot member(int index) {
    Slot member = members[index];
    if (member == null) {
      member = level == MAX_LEVEL ? this : new Slot(forms, argument(index), level + 1);
      members[index] = member;
    }
    return member;
  }

  private Type argument(int index) {
    if (level + 1 < MAX_LEVEL && genericType instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Type argument = index < arguments.length ? arguments[index] : Object.class;
      return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
    }
    return Object.class;
  }

  /** Writes a member of another value, from which {@code step} leads to it. */
  void write(@Nullable Object value, String step) {
    try {
      write(value);
    } catch (Unwritable e) {
      throw e.within(step);
    }
  }

  /** Writes the elements of an array or a list, and their end. */
  void writeAll(Iterable<?> elements) {
    int index = 0;
    try {
      for (Object element : elements) {
        write(element);
        index++;
      }
    } catch (Unwritable e) {
      throw e.within("[" + index + "]");
    }
    out.writeByte(Tag.END);
  }

  void write(@Nullable Object value) {
    if (value instanceof String text) {
      Strings.write(text, out.sink());
    } else if (value instanceof Long number) {
      out.writeNumber(number);
    } else if (value instanceof Double number) {
      out.writeByte(Tag.DOUBLE);
      out.writeDouble(number);
    } else if (value instanceof Integer number) {
      Encoder.writeNumber(Tag.INTEGER_ZERO, number, out.sink());
    } else if (value == null) {
      out.writeByte(Tag.NULL);
    } else {
      writeInForm(value);
    }
  }

  private void writeInForm(Object value) {
    Form form = writtenForm;
    if (form == null || value.getClass() != writtenClass) {
      form = meet(value);
    }
    if (form.tag >= 0) {
      out.writeByte(form.tag);
    } else if (writtenIsDeclared) {
      out.writeByte(Tag.DECLARED);
    } else {
      out.sink().writeInt(form.tag);
    }
    out.enter(value);
    form.write(value, this);
    out.leave();
  }

  private Form meet(Object value) {
    Class<?> type = value.getClass();
    Form form = forms.of(type);
    writtenForm = form;
    writtenClass = type;
    writtenIsDeclared =
        declared == (value instanceof Enum<?> constant ? constant.getDeclaringClass() : type);
    return form;
  }

  @Nullable Object read() {
    int tag = in.peek();
    if (tag >= Tag.LOW_STRING && tag <= Tag.HIGH_STRING) {
      return Strings.read(in);
    } else if (tag > Tag.HIGH_STRING && tag <= Tag.LAST_LONG) {
      return in.readNumber();
    } else if (tag > Tag.LAST_LONG && tag <= Tag.LAST_INTEGER) {
      return (int) in.readNumber(Tag.INTEGER_ZERO);
    } else if (tag >= Tag.CLASS_ID) {
      return identifiedForm(in.readInt()).read(this);
    }
    in.take(1);
    if (tag == Tag.DOUBLE) {
      return in.readDouble();
    } else if (tag == Tag.NULL) {
      return null;
    }
    return (tag == Tag.DECLARED ? declaredForm() : forms.ofTag(tag)).read(this);
  }

  private Form identifiedForm(int id) {
    if (identifiedForm == null || identifiedForm.tag != id) {
      identifiedForm = forms.ofId(id);
    }
    return identifiedForm;
  }

  private Form declaredForm() {
    if (declaredForm == null) {
      declaredForm = forms.of(declared);
    }
    return declaredForm;
  }
}
