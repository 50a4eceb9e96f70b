package io.millrace.dataflow.internal.csv;

/**
 * What the top of one file says about all its rows.
 *
 * @param separatorFound whether the file chose the separator, and not the user
 * @param columnOf for each component its column, or {@link #IN_FOLDER}
 * @param header the bytes of the header's row; none if there is no header
 * @param padded whether spaces around fields are only for the eye
 * @param firstOffset where the rows start
 */
@SuppressWarnings("ArrayRecordComponent") // Layouts are never compared.
record Layout(
    byte separator,
    boolean separatorFound,
    int[] columnOf,
    Width width,
    byte[] header,
    boolean padded,
    long firstOffset,
    long firstLine) {
  static final int IN_FOLDER = -1;

  /**
   * How many fields a row may have.
   *
   * @param named up to the last column that has a name
   * @param declared with the nameless columns after that
   * @param widest with the trailing separators that most rows have
   */
  record Width(int named, int declared, int widest) {
    boolean admits(RowScanner row) {
      int fields = row.fields();
      return fields <= declared ? fields >= named : fields <= widest && row.isBlankFrom(declared);
    }
  }
}
