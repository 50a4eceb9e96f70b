package io.millrace.dataflow.internal.text;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.record.RecordShape;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a record's components by the names that files and folders give them. */
public final class RecordColumns {
  /** No component has the name. */
  public static final int NONE = -1;

  private final List<RecordComponent> components;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> normalized = new HashMap<>();

  public RecordColumns(Class<?> type) {
    components = RecordShape.of(type).components();
    for (int field = 0; field < components.size(); field++) {
      exact.put(name(field), field);
      // Components that are alike answer only to their exact names.
      String key = ColumnNames.normalize(name(field));
      normalized.put(key, normalized.containsKey(key) ? NONE : field);
    }
  }

  public int size() {
    return components.size();
  }

  public RecordComponent component(int field) {
    return components.get(field);
  }

  public String name(int field) {
    return components.get(field).getName();
  }

  /** The component that a column of this name fills, or {@link #NONE}. */
  public int fieldOf(String name) {
    Integer field = exact.get(name);
    return field != null ? field : normalized.getOrDefault(ColumnNames.normalize(name), NONE);
  }

  /** The text that the {@code key=value} folders above a file give to components. */
  public Map<Integer, @Nullable String> folderTexts(InputFile file) {
    Map<Integer, @Nullable String> texts = new HashMap<>();
    for (Map.Entry<String, @Nullable String> folder : file.partitionValues().entrySet()) {
      int field = fieldOf(folder.getKey());
      if (field != NONE) {
        texts.put(field, folder.getValue());
      }
    }
    return texts;
  }

  /** Parses one of the {@link #folderTexts}. No row could be read if that fails. */
  public @Nullable Object folderValue(InputFile file, int field, @Nullable String text) {
    try {
      return Cells.parse(text, ValueTypes.unwrapped(component(field)));
    } catch (IllegalArgumentException e) {
      throw new DataflowException(
          file.name() + ": the folder " + name(field) + "=" + text + ": " + e.getMessage(), e);
    }
  }
}
