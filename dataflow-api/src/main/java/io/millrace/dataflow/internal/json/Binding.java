package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.dataflow.internal.text.BadValue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The JSON form of one declared type, for one thread. Both directions throw {@link BadValue}. */
abstract class Binding {
  /** Reads the value that starts at the current token, and stops on its last. */
  final @Nullable Object read(JsonParser json) throws IOException {
    return json.currentToken() == JsonToken.VALUE_NULL ? absent() : readPresent(json);
  }

  final void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else {
      writePresent(value, json);
    }
  }

  /** What a null or a missing key stands for. */
  @Nullable Object absent() {
    return null;
  }

  abstract @Nullable Object readPresent(JsonParser json) throws IOException;

  abstract void writePresent(Object value, JsonGenerator json) throws IOException;

  static void expect(JsonToken start, JsonParser json) throws IOException {
    if (json.currentToken() != start) {
      throw unexpected(start == JsonToken.START_ARRAY ? "an array" : "an object", json);
    }
  }

  static BadValue unexpected(String wanted, JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    String structure = token == JsonToken.START_ARRAY ? "an array" : "an object";
    return token.isScalarValue()
        ? new BadValue(null, json.getText(), "expected " + wanted + " but found a single value")
        : new BadValue("expected " + wanted + " but found " + structure);
  }
}
