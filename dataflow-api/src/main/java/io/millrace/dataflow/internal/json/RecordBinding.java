package io.millrace.dataflow.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.BadValue;
import io.millrace.dataflow.internal.text.BoxedFields;
import io.millrace.dataflow.internal.text.RecordColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record, as a JSON object whose names match its components as a CSV header does. */
final class RecordBinding extends Binding {
  private static final int MAX_KNOWN_NAMES = 1000;
  private static final int MAX_SHOWN_KEYS = 20;

  private final Class<?> type;
  private final RecordShape<Object> shape;
  private final RecordColumns columns;
  private final List<Binding> components = new ArrayList<>();
  private final Map<String, Integer> knownNames = new HashMap<>();

  /**
   * The first unknown keys of the current object. Valid only while none of its keys has matched.
   */
  private final String[] unknownKeys = new String[MAX_SHOWN_KEYS];

  @SuppressWarnings("unchecked") // It is given only records of this class.
  RecordBinding(Class<?> type) {
    this.type = type;
    shape = RecordShape.of((Class<Object>) type);
    columns = new RecordColumns(type);
  }

  /** Supplies the binding of the next component. */
  void add(Binding component) {
    components.add(component);
  }

  /** The components that the folders above a file give. */
  Map<Integer, @Nullable Object> folderValues(InputFile file) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    for (Map.Entry<Integer, @Nullable String> text : columns.folderTexts(file).entrySet()) {
      int field = text.getKey();
      Object value = columns.folderValue(file, field, text.getValue());
      boolean optional = components.get(field) instanceof OptionalBinding;
      values.put(field, optional ? Optional.ofNullable(value) : value);
    }
    return values;
  }

  @Override
  Object readPresent(JsonParser json) throws IOException {
    return readObject(json, Map.of());
  }

  /** The {@code defaults} stand in for keys that are missing. */
  Object readObject(JsonParser json, Map<Integer, @Nullable Object> defaults) throws IOException {
    expect(JsonToken.START_OBJECT, json);
    BoxedFields fields = new BoxedFields(components.size());
    boolean[] seen = new boolean[components.size()];
    int field = RecordColumns.NONE;
    int unknown = 0;
    boolean matched = false;
    try {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        field = fieldOf(name);
        json.nextToken();
        if (field == RecordColumns.NONE) {
          if (!matched && unknown++ < MAX_SHOWN_KEYS) {
            unknownKeys[unknown - 1] = name;
          }
          json.skipChildren();
        } else if (seen[field]) {
          throw new BadValue("two keys match this component, one of them '" + name + "'");
        } else {
          seen[field] = true;
          matched = true;
          fields.set(field, components.get(field).read(json));
        }
      }
    } catch (BadValue e) {
      throw e.within(columns.name(field));
    }
    if (!matched && unknown > 0 && defaults.size() < seen.length) {
      throw noKeyMatches(unknown);
    }
    try {
      for (field = 0; field < seen.length; field++) {
        if (!seen[field]) {
          boolean given = defaults.containsKey(field);
          fields.set(field, given ? defaults.get(field) : components.get(field).absent());
        }
      }
    } catch (BadValue e) {
      throw e.within(columns.name(field));
    }
    try {
      return shape.make(fields);
    } catch (RuntimeException e) {
      throw BadValue.refusedBy(type, e);
    }
  }

  private BadValue noKeyMatches(int keys) {
    List<String> names = new ArrayList<>();
    for (int field = 0; field < columns.size(); field++) {
      names.add(columns.name(field));
    }
    return new BadValue(
        "no component of "
            + type.getSimpleName()
            + " "
            + names
            + " matches one of the keys "
            + Arrays.asList(unknownKeys).subList(0, Math.min(keys, MAX_SHOWN_KEYS))
            + (keys > MAX_SHOWN_KEYS ? " or " + (keys - MAX_SHOWN_KEYS) + " more" : ""));
  }

  private int fieldOf(String name) {
    Integer known = knownNames.get(name);
    if (known != null) {
      return known;
    }
    int field = columns.fieldOf(name);
    if (knownNames.size() < MAX_KNOWN_NAMES) {
      knownNames.put(name, field);
    }
    return field;
  }

  @Override
  void writePresent(Object value, JsonGenerator json) throws IOException {
    writeObject(value, json, Set.of());
  }

  void writeObject(Object value, JsonGenerator json, Set<String> omitted) throws IOException {
    json.writeStartObject();
    for (int field = 0; field < components.size(); field++) {
      String name = columns.name(field);
      if (!omitted.contains(name)) {
        json.writeFieldName(name);
        try {
          components.get(field).write(shape.get(value, field), json);
        } catch (BadValue e) {
          throw e.within(name);
        }
      }
    }
    json.writeEndObject();
  }
}
