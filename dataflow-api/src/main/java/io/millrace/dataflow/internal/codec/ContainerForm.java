package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A list, a set or a map: its members and an end. The plain form starts with its {@link Container}.
 *
 * <p>A key cannot say that, since a TreeSet equals a HashSet. The type table is told instead, and a
 * key comes back as its declared class, or else as the one class that all such keys have had.
 */
final class ContainerForm extends Form {
  private static final byte[] NO_VALUE = {};

  private final TypeTable table;

  /** What is written. Any form of a tag reads all containers of that tag. */
  private final Container container;

  private final Container usual;
  private boolean announced;

  private ContainerForm(Forms forms, Container container) {
    super(forms, container.tag);
    this.container = container;
    table = forms.table;
    usual = Container.defaultFor(tag);
  }

  static Form of(Forms forms, Class<?> type) {
    return new ContainerForm(forms, Container.of(type));
  }

  static Form of(Forms forms, int tag) {
    return new ContainerForm(forms, Container.defaultFor(tag));
  }

  @Override
  void write(Object value, Slot slot) {
    if (!container.fits(slot.declared())) {
      throw Container.unfit(slot.declared());
    }
    if (tag != Tag.LIST) {
      requireNaturalOrder(value);
    }
    if (out.isCanonical()) {
      writeKey(value, slot);
      return;
    }
    out.writeByte(Container.ALL.indexOf(container));
    if (tag == Tag.MAP) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        slot.member(0).write(entry.getKey(), "[key]");
        slot.member(1).write(entry.getValue(), "[value]");
      }
      out.writeByte(Tag.END);
    } else {
      slot.member(0).writeAll((Collection<?>) value);
    }
    if (container.holdsEnums() && isEmpty(value) && !slot.member(0).declared().isEnum()) {
      out.sink().writeInt(table.register(enumClassOf(value)));
    }
  }

  private static void requireNaturalOrder(Object value) {
    Comparator<?> order = null;
    if (value instanceof SortedSet<?> set) {
      order = set.comparator();
    } else if (value instanceof SortedMap<?, ?> map) {
      order = map.comparator();
    }
    if (order != null && !order.equals(Comparator.naturalOrder())) {
      throw new Unwritable(
          value.getClass(),
          "its comparator would be lost. Use the natural order, or copy it to a LinkedHashSet or a"
              + " LinkedHashMap.");
    }
  }

  private void writeKey(Object value, Slot slot) {
    if (!announced && usual.fits(slot.declared())) {
      table.register(container.type);
      announced = true;
    }
    if (container != Container.ARRAY_LIST) {
      out.markInexact();
    }
    if (tag == Tag.LIST) {
      slot.member(0).writeAll((Collection<?>) value);
      return;
    }
    for (Map.Entry<byte[], byte[]> member : sortedMembers(value, slot).entrySet()) {
      out.sink().write(member.getKey());
      out.sink().write(member.getValue());
    }
    out.writeByte(Tag.END);
  }

  private Map<byte[], byte[]> sortedMembers(Object value, Slot slot) {
    Map<byte[], byte[]> sorted = new TreeMap<>(Arrays::compareUnsigned);
    if (tag == Tag.SET) {
      for (Object element : (Collection<?>) value) {
        sorted.put(bytesOf(element, slot.member(0), "[element]"), NO_VALUE);
      }
      return sorted;
    }
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      byte[] mapped = bytesOf(entry.getValue(), slot.member(1), "[value]");
      byte[] other = sorted.put(bytesOf(entry.getKey(), slot.member(0), "[key]"), mapped);
      if (other != null && !Arrays.equals(other, mapped)) {
        throw new Unwritable(
            value.getClass(),
            "as a key, it would have two values for keys that equal " + entry.getKey() + ".");
      }
    }
    return sorted;
  }

  private byte[] bytesOf(@Nullable Object member, Slot slot, String step) {
    int start = out.sink().length();
    slot.write(member, step);
    byte[] bytes = Arrays.copyOfRange(out.sink().array(), start, out.sink().length());
    out.sink().truncate(start);
    return bytes;
  }

  @Override
  Object read(Slot slot) {
    Container target =
        in.isCanonical() ? containerOfKey(slot.declared()) : Container.ALL.get(in.readByte());
    Object filled = tag == Tag.MAP ? readMap(slot) : readCollection(slot.member(0));
    if (!target.holdsEnums() || !isEmpty(filled)) {
      return target.convert(filled);
    } else if (slot.member(0).declared().isEnum()) {
      return target.noneOf(slot.member(0).declared());
    }
    return in.isCanonical() ? filled : target.noneOf(table.classOf(in.readInt()));
  }

  private Container containerOfKey(Class<?> declared) {
    boolean open = usual.fits(declared);
    if (open && table.knows(usual.type)) {
      return usual;
    }
    Container found = null;
    for (Container candidate : Container.ALL) {
      boolean possible = candidate.tag == tag && candidate.fits(declared);
      if (possible && !open) {
        return candidate;
      } else if (possible && table.knows(candidate.type)) {
        found = found == null ? candidate : usual;
      }
    }
    return found == null ? usual : found;
  }

  private Object readCollection(Slot elements) {
    Collection<@Nullable Object> filled =
        tag == Tag.LIST ? new ArrayList<>() : new LinkedHashSet<>();
    while (in.hasMore()) {
      requireNew(filled.add(elements.read()));
    }
    return filled;
  }

  private Object readMap(Slot slot) {
    Map<@Nullable Object, @Nullable Object> filled = new LinkedHashMap<>();
    while (in.hasMore()) {
      int size = filled.size();
      filled.put(slot.member(0).read(), slot.member(1).read());
      requireNew(filled.size() > size);
    }
    return filled;
  }

  /** A wrapper can hide an equality of its own, which shows only now. */
  private static void requireNew(boolean added) {
    if (!added) {
      throw new DataflowException(
          "A stored set or map has two equal members, and would lose one. It compared them by"
              + " identity, or they were changed after they were added. Use a List.");
    }
  }

  private static boolean isEmpty(Object value) {
    return value instanceof Map<?, ?> map ? map.isEmpty() : ((Collection<?>) value).isEmpty();
  }

  /** Only serialization reveals which enum an empty EnumMap is for. */
  private static Class<?> enumClassOf(Object empty) {
    List<Class<?>> enums = new ArrayList<>();
    try (ObjectOutputStream stream =
        new ObjectOutputStream(OutputStream.nullOutputStream()) {
          @Override
          protected void annotateClass(Class<?> type) {
            if (type.isEnum()) {
              enums.add(type);
            }
          }
        }) {
      stream.writeObject(empty);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return enums.get(0);
  }
}
