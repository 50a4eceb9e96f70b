package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.record.RecordShape;
import io.millrace.dataflow.internal.text.Cells;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names the partition folders of rows. It remembers the last, since rows often come in runs. */
final class RowFolders<T> {
  private static final int MAX_NAME_BYTES = 255;
  private static final int SHOWN_CHARACTERS = 100;

  private final RecordShape<T> shape;
  private final List<String> keys;
  private final int[] fields;
  private final boolean isLocal;
  private final @Nullable String[] values;
  private final String[] names;
  private String folder = "";

  RowFolders(FileLayout<T> layout, boolean isLocal) {
    this.isLocal = isLocal;
    shape = RecordShape.of(layout.writer().type());
    keys = layout.keys();
    fields = layout.keyFields();
    values = new String[fields.length];
    names = new String[fields.length];
  }

  /** Such as {@code year=2024/city=Oslo/}. */
  String of(@Nullable T row) {
    if (row == null) {
      throw new DataflowException("Cannot write a null row. Filter such rows out");
    }
    boolean changed = false;
    for (int i = 0; i < fields.length; i++) {
      Object value = shape.get(row, fields[i]);
      String text = value == null ? null : Cells.format(value);
      if (folder.isEmpty() || !Objects.equals(text, values[i])) {
        names[i] = checked(new PartitionFolder(keys.get(i), text).name());
        values[i] = text;
        changed = true;
      }
    }
    if (changed) {
      folder = String.join("/", names) + "/";
    }
    return folder;
  }

  private String checked(String name) {
    int bytes = name.length();
    if (!CharMatcher.ascii().matchesAllOf(name)) {
      if (!UTF_8.newEncoder().canEncode(name)) {
        throw refusal(name, "it holds half of a surrogate pair");
      }
      bytes = Utf8.encodedLength(name);
      if (isLocal && !fitsLocale(name)) {
        throw refusal(name, "this locale's file names cannot hold it. Set LC_ALL=C.UTF-8");
      }
    }
    if (bytes > MAX_NAME_BYTES) {
      throw refusal(name, "a name has at most " + MAX_NAME_BYTES + " bytes");
    }
    return name;
  }

  private static boolean fitsLocale(String name) {
    try {
      return Path.of(name).getNameCount() == 1;
    } catch (InvalidPathException e) {
      return false;
    }
  }

  private static DataflowException refusal(String name, String reason) {
    return new DataflowException(
        "Cannot make the folder " + Ascii.truncate(name, SHOWN_CHARACTERS, "...") + ": " + reason);
  }
}
