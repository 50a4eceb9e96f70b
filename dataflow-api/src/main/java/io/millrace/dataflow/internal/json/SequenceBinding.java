package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.dataflow.internal.text.BadValue;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A list, set or array, as a JSON array. */
final class SequenceBinding extends Binding {
  private final Binding element;
  private final Function<List<@Nullable Object>, Object> finisher;

  SequenceBinding(Binding element, Function<List<@Nullable Object>, Object> finisher) {
    this.element = element;
    this.finisher = finisher;
  }

  static SequenceBinding ofArray(Binding element, Class<?> elementType) {
    return new SequenceBinding(
        element,
        elements -> {
          Object array = Array.newInstance(elementType, elements.size());
          for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
          }
          return array;
        });
  }

  @Override
  Object readPresent(JsonParser json) throws IOException {
    expect(JsonToken.START_ARRAY, json);
    List<@Nullable Object> elements = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      try {
        elements.add(element.read(json));
      } catch (BadValue e) {
        throw e.within("[" + elements.size() + "]");
      }
    }
    try {
      return finisher.apply(elements);
    } catch (RuntimeException e) {
      throw new BadValue("the elements of a sorted set must be comparable, and not null");
    }
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    json.writeStartArray();
    if (value instanceof Iterable<?> elements) {
      for (Object each : elements) {
        element.write(each, json);
      }
    } else {
      for (int i = 0; i < Array.getLength(value); i++) {
        element.write(Array.get(value, i), json);
      }
    }
    json.writeEndArray();
  }
}
