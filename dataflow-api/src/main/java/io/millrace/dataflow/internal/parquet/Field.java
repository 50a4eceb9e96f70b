package io.millrace.dataflow.internal.parquet;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;

/**
 * A node of a file's schema.
 *
 * @param path the names down to here, with dots between them
 * @param definition the least definition level at which this field is there
 * @param repetition the repetition level at which it, or its nearest repeated parent, repeats
 * @param firstColumn the position of its first column among a row group's chunks
 */
record Field(
    SchemaElement element,
    String path,
    int definition,
    int repetition,
    int firstColumn,
    int columns,
    List<Field> children) {
  static final int MAX_DEPTH = 100;

  /** Builds the tree that a footer lists depth first. */
  static Field root(List<SchemaElement> schema) {
    Iterator<SchemaElement> rest = schema.iterator();
    return of(rest.next(), rest, "", 0, 0, 0, 0);
  }

  private static Field of(
      SchemaElement element,
      Iterator<SchemaElement> rest,
      String path,
      int definition,
      int repetition,
      int firstColumn,
      int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("its schema is more than " + MAX_DEPTH + " levels deep");
    }
    List<Field> children = new ArrayList<>();
    int columns = depth > 0 && element.num_children == 0 && element.isSetType() ? 1 : 0;
    for (int i = 0; i < element.num_children; i++) {
      SchemaElement next = rest.next();
      Field child =
          of(
              next,
              rest,
              depth == 0 ? next.name : path + "." + next.name,
              definition + (next.repetition_type == FieldRepetitionType.REQUIRED ? 0 : 1),
              repetition + (next.repetition_type == FieldRepetitionType.REPEATED ? 1 : 0),
              firstColumn + columns,
              depth + 1);
      children.add(child);
      columns += child.columns;
    }
    return new Field(element, path, definition, repetition, firstColumn, columns, children);
  }

  String name() {
    return element.name;
  }

  boolean isColumn() {
    return children.isEmpty() && columns == 1;
  }

  boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  boolean isList() {
    return wrapsRepeated()
        && (element.converted_type == ConvertedType.LIST
            || (element.isSetLogicalType() && element.logicalType.isSetLIST()));
  }

  boolean isMap() {
    return wrapsRepeated()
        && (element.converted_type == ConvertedType.MAP
            || element.converted_type == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.logicalType.isSetMAP()));
  }

  private boolean wrapsRepeated() {
    return children.size() == 1 && children.get(0).isRepeated();
  }

  /** Of a list. Older writers repeat the element itself, which the format tells by these signs. */
  Field listElement() {
    Field repeated = children.get(0);
    boolean twoLevels =
        repeated.children.size() != 1
            || repeated.wrapsRepeated()
            || repeated.name().equals("array")
            || repeated.name().equals(name() + "_tuple");
    return twoLevels ? repeated : repeated.children.get(0);
  }
}
