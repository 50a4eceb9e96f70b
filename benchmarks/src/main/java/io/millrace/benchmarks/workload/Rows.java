package io.millrace.benchmarks.workload;

import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Tab-separated rows. Fractions may differ by rounding; all other fields must be equal. */
final class Rows implements Answer {
  /** Relative. Adding some millions of doubles in another order stays well within it. */
  private static final double TOLERANCE = 1e-11;

  private static final Splitter FIELDS = Splitter.on('\t');

  private final List<String> lines = new ArrayList<>();

  private Rows() {}

  static Rows readInOrder(Path output) throws IOException {
    Rows rows = new Rows();
    PartFiles.forEachLine(output, rows.lines::add);
    if (rows.lines.isEmpty()) {
      throw new IOException("no rows to compare; the scale may be too small");
    }
    return rows;
  }

  /** For rows whose first field is a unique key. */
  static Rows readInAnyOrder(Path output) throws IOException {
    Rows rows = readInOrder(output);
    Collections.sort(rows.lines);
    return rows;
  }

  @Override
  public Optional<String> differenceFrom(Answer expected) {
    List<String> wanted = ((Rows) expected).lines;
    if (lines.size() != wanted.size()) {
      return Optional.of(lines.size() + " rows instead of " + wanted.size());
    }
    for (int i = 0; i < lines.size(); i++) {
      List<String> row = FIELDS.splitToList(lines.get(i));
      List<String> wantedRow = FIELDS.splitToList(wanted.get(i));
      if (!rowsAgree(row, wantedRow)) {
        return Optional.of(row + " instead of " + wantedRow);
      }
    }
    return Optional.empty();
  }

  private static boolean rowsAgree(List<String> row, List<String> wanted) {
    boolean agree = row.size() == wanted.size();
    for (int i = 0; agree && i < row.size(); i++) {
      agree = row.get(i).equals(wanted.get(i)) || fractionsAgree(row.get(i), wanted.get(i));
    }
    return agree;
  }

  private static boolean fractionsAgree(String field, String wanted) {
    if (!field.contains(".") && !wanted.contains(".")) {
      return false;
    }
    Double number = Doubles.tryParse(field);
    Double wantedNumber = Doubles.tryParse(wanted);
    return number != null
        && wantedNumber != null
        && Double.isFinite(wantedNumber)
        && Math.abs(number - wantedNumber) <= TOLERANCE * Math.abs(wantedNumber);
  }
}
