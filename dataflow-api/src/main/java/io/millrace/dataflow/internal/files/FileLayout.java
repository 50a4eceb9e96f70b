package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.io.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How rows become files.
 *
 * @param keys the components that name folders, outermost first
 * @param compression null unless the user chose one
 */
public record FileLayout<T>(
    FileWriter<T> writer, List<String> keys, @Nullable Compression compression)
    implements Serializable {

  /** Refuses a layout that cannot be written or would not read back. */
  void check() {
    if (!keys.isEmpty()) {
      checkKeys();
    }
    writer.check(Set.copyOf(keys), compression);
  }

  private void checkKeys() {
    if (!writer.type().isRecord()) {
      throw refusal("only records have components, not " + writer.type().getSimpleName());
    }
    if (Set.copyOf(keys).size() < keys.size()) {
      throw refusal("a component is named twice");
    }
    List<RecordComponent> components = RecordShape.of(writer.type()).components();
    for (int field : keyFields()) {
      RecordComponent key = components.get(field);
      if (!Cells.supports(key.getType())) {
        throw refusal(
            key.getName() + ", a " + key.getType().getSimpleName() + ", has no text form");
      }
    }
    if (keys.size() == components.size()) {
      throw refusal("no component would be left for the files");
    }
  }

  /** The indexes of the keys among the record's components. */
  int[] keyFields() {
    List<String> names = new ArrayList<>();
    for (RecordComponent component : RecordShape.of(writer.type()).components()) {
      names.add(component.getName());
    }
    int[] fields = new int[keys.size()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = names.indexOf(keys.get(i));
      if (fields[i] < 0) {
        throw refusal(
            writer.type().getSimpleName() + " has no component " + keys.get(i) + ", only " + names);
      }
    }
    return fields;
  }

  private DataflowException refusal(String reason) {
    return new DataflowException("Cannot partition by " + String.join(", ", keys) + ": " + reason);
  }

  String extension() {
    return writer.extension() + Encoders.extension(streamCompression());
  }

  FileWriter.Rows<T> open(OutputStream file, TaskScope scope) throws IOException {
    Compression outer = streamCompression();
    OutputStream out =
        outer == Compression.NONE ? file : Encoders.wrap(file, outer, scope.configuration());
    return writer.open(out, Set.copyOf(keys), compression, scope);
  }

  private Compression streamCompression() {
    return compression == null || writer.compressesItself() ? Compression.NONE : compression;
  }
}
