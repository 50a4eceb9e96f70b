package io.millrace.dataflow.internal.codec;

/** How the values of a class are written after their tag. Belongs to one codec. */
abstract class Form {
  final Encoder out;
  final Decoder in;

  /** A one-byte {@link Tag}, or the id of a user's class, which is negative. */
  final int tag;

  Form(Forms forms, int tag) {
    out = forms.out;
    in = forms.in;
    this.tag = tag;
  }

  abstract void write(Object value, Slot slot);

  abstract Object read(Slot slot);
}
