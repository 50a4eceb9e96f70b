package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.function.Condition;
import io.millrace.dataflow.internal.text.ColumnNames;
import org.jspecify.annotations.Nullable;

/** A user's test of the folders with one key. */
public record FolderFilter(String key, Condition<String> test) {
  boolean appliesTo(String folderKey) {
    return ColumnNames.normalize(key).equals(ColumnNames.normalize(folderKey));
  }

  @SuppressWarnings("NullAway") // FileSource.where tells its users that the value may be null.
  boolean accepts(@Nullable String value, String place) {
    try {
      return test.test(value);
    } catch (Exception e) {
      throw new DataflowException(
          "The test of " + key + " failed on the value " + value + ", for " + place + ": " + e, e);
    }
  }
}
