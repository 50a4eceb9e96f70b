package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Substitutes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** The forms that one codec has needed so far. Support for a type is loaded when it is met. */
final class Forms {
  final Encoder out = new Encoder();
  final Decoder in = new Decoder();
  final TypeTable table;

  private final Map<Class<?>, Form> byClass = new HashMap<>();
  private final Map<Integer, Form> byId = new HashMap<>();
  private final @Nullable Form[] byTag = new Form[Tag.CLASS_ID];

  Forms(TypeTable table) {
    this.table = table;
  }

  /** The form for a value's class. Throws {@link Unwritable} if there is none. */
  Form of(Class<?> type) {
    Form form = byClass.get(type);
    if (form == null) {
      form = create(type);
      byClass.put(type, form);
    }
    return form;
  }

  Form ofId(int id) {
    Form form = byId.get(id);
    if (form == null) {
      form = of(table.classOf(id));
      byId.put(id, form);
    }
    return form;
  }

  Form ofTag(int tag) {
    Form form = byTag[tag];
    if (form == null) {
      form = createBuiltIn(tag);
      byTag[tag] = form;
    }
    return form;
  }

  private Form create(Class<?> type) {
    int tag = builtInTag(type);
    if (tag >= 0) {
      return ofTag(tag);
    } else if (type.isRecord()) {
      return RecordForm.of(this, type);
    } else if (type.isArray()) {
      return ArrayForm.of(this, type);
    } else if (Enum.class.isAssignableFrom(type)) {
      return type.isEnum() ? EnumForm.of(this, type) : of(type.getSuperclass());
    } else if (Writable.class.isAssignableFrom(type)) {
      return WritableForm.of(this, type);
    } else if (Container.isContainer(type)) {
      return ContainerForm.of(this, type);
    } else if (Substitutes.onlyYields(type)) {
      throw new Unwritable(type, "copy its elements into a list.");
    }
    throw new Unwritable(
        type,
        Substitutes.advice(
            type,
            "use a record instead. Its components may be primitives, strings, enums, java.time values,"
                + " BigDecimal, BigInteger, UUID, Optional, arrays, lists, sets, maps, Writables and"
                + " other records."));
  }

  private static int builtInTag(Class<?> type) {
    if (type == Pair.class) {
      return Tag.PAIR;
    } else if (type.isArray()) {
      return type.getComponentType().isPrimitive() ? PrimitiveArrayForm.tagOf(type) : -1;
    }
    return switch (type.getPackageName()) {
      case "java.lang", "java.math" -> ScalarForm.tagOf(type);
      case "java.util" -> type == Optional.class ? Tag.OPTIONAL : ScalarForm.tagOf(type);
      case "java.time" -> TimeForm.tagOf(type);
      case "org.apache.hadoop.io" -> StockWritableForm.tagOf(type);
      default -> -1;
    };
  }

  // Forms come from factories, so that verifying this class loads none of them.
  private Form createBuiltIn(int tag) {
    if (tag >= Tag.TIME) {
      return TimeForm.of(this, tag);
    } else if (tag >= Tag.STOCK_WRITABLE) {
      return StockWritableForm.of(this, tag);
    } else if (tag >= Tag.PRIMITIVE_ARRAY) {
      return PrimitiveArrayForm.of(this, tag);
    }
    return switch (tag) {
      case Tag.LIST, Tag.SET, Tag.MAP -> ContainerForm.of(this, tag);
      case Tag.PAIR, Tag.OPTIONAL -> HolderForm.of(this, tag);
      case Tag.DECIMAL -> DecimalForm.of(this);
      default -> ScalarForm.of(this, tag);
    };
  }
}
