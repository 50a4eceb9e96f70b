package io.millrace.dataflow.internal.codec;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array of objects. Its class has an id, as a user's class has. */
final class ArrayForm extends Form {
  private final Slot elements;
  private final Object[] empty;

  private ArrayForm(Forms forms, Class<?> type) {
    super(forms, forms.table.register(type));
    elements = new Slot(forms, type.getComponentType());
    empty = (Object[]) Array.newInstance(type.getComponentType(), 0);
  }

  static Form of(Forms forms, Class<?> type) {
    return new ArrayForm(forms, type);
  }

  @Override
  void write(Object value, Slot slot) {
    elements.writeAll(Arrays.asList((Object[]) value));
  }

  @Override
  Object read(Slot slot) {
    List<@Nullable Object> values = new ArrayList<>();
    while (in.hasMore()) {
      values.add(elements.read());
    }
    return values.toArray(Arrays.copyOf(empty, values.size()));
  }
}
