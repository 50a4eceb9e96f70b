package io.millrace.dataflow.internal.csv;

import io.millrace.dataflow.internal.text.RecordColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** A list of column names, held against the components of a record. */
final class Heading {
  private final List<String> names;
  private final int[] columnOf;
  private final List<String> missing = new ArrayList<>();
  private final List<String> repeated = new ArrayList<>();
  private int matches;

  /** The components {@code inFolders} need no column. */
  Heading(List<String> names, RecordColumns record, Set<Integer> inFolders) {
    this.names = names;
    columnOf = new int[record.size()];
    Arrays.fill(columnOf, Layout.IN_FOLDER);
    for (int column = 0; column < names.size(); column++) {
      int field = record.fieldOf(names.get(column).strip());
      if (field == RecordColumns.NONE) {
        continue;
      }
      if (columnOf[field] == Layout.IN_FOLDER) {
        columnOf[field] = column;
        matches++;
      } else {
        repeated.add(record.name(field));
      }
    }
    for (int field = 0; field < columnOf.length; field++) {
      if (columnOf[field] == Layout.IN_FOLDER && !inFolders.contains(field)) {
        missing.add(record.name(field));
      }
    }
  }

  /** The columns of a file without header: those that the user named, or else the components. */
  static Heading declared(Dialect dialect, RecordColumns record, Set<Integer> inFolders) {
    List<String> names = dialect.columns();
    if (names == null) {
      names = new ArrayList<>();
      for (int field = 0; field < record.size(); field++) {
        if (!inFolders.contains(field)) {
          names.add(record.name(field));
        }
      }
    }
    return new Heading(names, record, inFolders);
  }

  List<String> names() {
    return names;
  }

  int[] columnOf() {
    return columnOf;
  }

  boolean isComplete() {
    return missing.isEmpty();
  }

  boolean isUsable() {
    return isComplete() && repeated.isEmpty();
  }

  boolean isLikelierThan(Heading other) {
    return matches != other.matches ? matches > other.matches : names.size() > other.names.size();
  }

  /** The columns up to the last that has a name. */
  int named() {
    int named = names.size();
    while (named > 1 && names.get(named - 1).isBlank()) {
      named--;
    }
    return named;
  }

  boolean matchesNothing() {
    return matches == 0;
  }

  /** Why it is not usable. */
  String problem() {
    String found = names.toString();
    return (isComplete() ? "more than one column for " + repeated : "no column for " + missing)
        + " among "
        + (found.length() > 2000 ? found.substring(0, 2000) + "..." : found);
  }
}
