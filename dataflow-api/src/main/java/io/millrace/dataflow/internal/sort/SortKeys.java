package io.millrace.dataflow.internal.sort;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.page.RecordCursor;
import io.millrace.dataflow.Order;
import io.millrace.dataflow.function.MapFunction;
import io.millrace.dataflow.internal.Erased;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.step.StepContext;
import org.jspecify.annotations.Nullable;

/**
 * Turns elements into records whose keys, as unsigned bytes, are in a user's order: each term's
 * canonical form in turn, inverted if it descends. An element that can be read back from the start
 * of its key gets no value.
 */
public final class SortKeys {
  private final Term[] terms;
  private final Codec values;
  private final ByteSink uninverted = new ByteSink(0);

  public SortKeys(Order<?> order, StepContext context) {
    terms = new Term[order.terms().size()];
    for (int i = 0; i < terms.length; i++) {
      terms[i] = new Term(order.terms().get(i), context.newCodec());
    }
    values = context.newCodec();
  }

  /** Appends an element's key, and says whether the element can be read back from it. */
  public boolean writeKey(@Nullable Object element, ByteSink out) throws Exception {
    boolean holdsElement = terms[0].write(element, out);
    for (int i = 1; i < terms.length; i++) {
      terms[i].write(element, out);
    }
    return holdsElement;
  }

  /** Appends the value, if any, that follows a key for which {@link #writeKey} gave this answer. */
  void writeValue(@Nullable Object element, boolean keyHoldsElement, ByteSink out) {
    if (!keyHoldsElement) {
      values.writeValue(element, out);
    }
  }

  @Nullable Object read(RecordCursor record) {
    if (record.valueLength() > 0) {
      return values.readValue(record.bytes(), record.valueOffset(), record.valueLength());
    }
    if (!terms[0].descending) {
      return terms[0].codec.readKey(record.bytes(), record.keyOffset());
    }
    uninverted.truncate(0);
    uninverted.write(record.bytes(), record.keyOffset(), record.keyLength());
    invert(uninverted, 0);
    return terms[0].codec.readKey(uninverted.array(), 0);
  }

  private static void invert(ByteSink sink, int from) {
    byte[] bytes = sink.array();
    for (int i = from, end = sink.length(); i < end; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  private static final class Term {
    final @Nullable MapFunction<Object, Object> key;
    final boolean descending;
    final Codec codec;

    Term(Order.Term<?> term, Codec codec) {
      key = Erased.cast(term.key());
      descending = term.descending();
      this.codec = codec;
    }

    /** Returns whether it wrote the element itself, and exactly. */
    boolean write(@Nullable Object element, ByteSink out) throws Exception {
      int start = out.length();
      boolean exact = codec.writeKey(key == null ? element : key.apply(Erased.cast(element)), out);
      if (descending) {
        invert(out, start);
      }
      return exact && key == null;
    }
  }
}
