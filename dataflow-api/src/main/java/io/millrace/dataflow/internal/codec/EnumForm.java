package io.millrace.dataflow.internal.codec;

/** An enum's constant, by its place in the declaration. */
final class EnumForm extends Form {
  private final Object[] constants;

  private EnumForm(Forms forms, Class<?> type) {
    super(forms, forms.table.register(type));
    constants = type.getEnumConstants();
  }

  static Form of(Forms forms, Class<?> type) {
    return new EnumForm(forms, type);
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // Writer and reader run the same classes.
  void write(Object value, Slot slot) {
    out.writeNumber(((Enum<?>) value).ordinal());
  }

  @Override
  Object read(Slot slot) {
    return constants[in.readSmallNumber()];
  }
}
