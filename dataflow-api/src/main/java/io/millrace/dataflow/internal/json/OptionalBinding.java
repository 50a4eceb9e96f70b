package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.Optional;

/** The value itself, or null for none. */
final class OptionalBinding extends Binding {
  private final Binding content;

  OptionalBinding(Binding content) {
    this.content = content;
  }

  @Override
  Object absent() {
    return Optional.empty();
  }

  @Override
  Object readPresent(JsonParser json) throws IOException {
    return Optional.ofNullable(content.readPresent(json));
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    content.write(((Optional<?>) value).orElse(null), json);
  }
}
