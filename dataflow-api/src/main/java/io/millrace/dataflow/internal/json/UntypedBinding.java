package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Spelling;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is declared as {@code Object} holds JSON's own types, since no other would read back. */
final class UntypedBinding extends Binding {
  private final Binding list = new SequenceBinding(this, elements -> elements);
  private final Binding map =
      new MapBinding(String.class, Spelling.USUAL, this, LinkedHashMap::new);
  private final Binding whole = new ScalarBinding(Long.class, Spelling.USUAL);
  private final Binding fractional = new ScalarBinding(Double.class, Spelling.USUAL);

  @Override
  @Nullable Object readPresent(JsonParser json) throws IOException {
    return switch (json.currentToken()) {
      case START_ARRAY -> list.readPresent(json);
      case START_OBJECT -> map.readPresent(json);
      case VALUE_NUMBER_INT -> whole.readPresent(json);
      case VALUE_NUMBER_FLOAT -> fractional.readPresent(json);
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      default -> json.getText();
    };
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    if (value instanceof List) {
      list.writePresent(value, json);
    } else if (value instanceof Map) {
      map.writePresent(value, json);
    } else if (value instanceof Long) {
      whole.writePresent(value, json);
    } else if (value instanceof Double number && Double.isFinite(number)) {
      fractional.writePresent(value, json);
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof String text) {
      json.writeString(text);
    } else {
      throw new BadValue(
          "this "
              + value.getClass().getSimpleName()
              + " would not read back; declare its type, or use a String, Boolean, Long,"
              + " finite Double, List or Map");
    }
  }
}
