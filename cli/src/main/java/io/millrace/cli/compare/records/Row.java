package io.millrace.cli.compare.records;

/** A record of an output. Its strings hold bytes, one to a char, so that nothing is lost. */
record Row(String key, String value) implements Comparable<Row> {
  @Override
  public int compareTo(Row other) {
    int byKey = key.compareTo(other.key);
    return byKey != 0 ? byKey : value.compareTo(other.value);
  }
}
