package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.Spelling;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map, as a JSON object whose names are the text of its keys. */
final class MapBinding extends Binding {
  private final Class<?> keyType;
  private final Cells.Parser keyParser;
  private final Function<Object, String> keyFormatter;
  private final Binding values;
  private final Supplier<Map<Object, @Nullable Object>> factory;

  MapBinding(
      Class<?> keyType,
      Spelling spelling,
      Binding values,
      Supplier<Map<Object, @Nullable Object>> factory) {
    this.keyType = keyType;
    keyParser = Cells.parser(keyType, spelling);
    keyFormatter = Cells.formatter(keyType, spelling);
    this.values = values;
    this.factory = factory;
  }

  @Override
  Object readPresent(JsonParser json) throws IOException {
    expect(JsonToken.START_OBJECT, json);
    Map<Object, @Nullable Object> map = factory.get();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      try {
        Object key = ScalarBinding.parse(keyParser, name);
        if (key == null || map.containsKey(key)) {
          throw new BadValue(null, name, key == null ? "the key is blank" : "the key comes twice");
        }
        json.nextToken();
        map.put(key, values.read(json));
      } catch (BadValue e) {
        throw e.within(name);
      }
    }
    return map;
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
      if (!keyType.isInstance(entry.getKey())) {
        throw new BadValue("the key " + entry.getKey() + " is no " + keyType.getSimpleName());
      }
      json.writeFieldName(keyFormatter.apply(entry.getKey()));
      values.write(entry.getValue(), json);
    }
    json.writeEndObject();
  }
}
