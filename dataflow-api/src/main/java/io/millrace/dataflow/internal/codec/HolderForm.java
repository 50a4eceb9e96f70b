package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.Pair;
import io.millrace.dataflow.internal.Erased;
import java.util.Optional;

/** A pair or an Optional: just what it holds. */
final class HolderForm extends Form {
  private HolderForm(Forms forms, int tag) {
    super(forms, tag);
  }

  static Form of(Forms forms, int tag) {
    return new HolderForm(forms, tag);
  }

  @Override
  void write(Object value, Slot slot) {
    if (value instanceof Pair<?, ?> pair) {
      slot.member(0).write(pair.key(), ".key");
      slot.member(1).write(pair.value(), ".value");
    } else {
      slot.member(0).write(((Optional<?>) value).orElse(null), ".get()");
    }
  }

  @Override
  Object read(Slot slot) {
    Object first = slot.member(0).read();
    return tag == Tag.PAIR
        ? new Pair<Object, Object>(Erased.cast(first), Erased.cast(slot.member(1).read()))
        : Optional.ofNullable(first);
  }
}
