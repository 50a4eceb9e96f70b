package io.millrace.dataflow.internal.csv;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.csv.Layout.Width;
import io.millrace.dataflow.internal.csv.RowScanner.Found;
import io.millrace.dataflow.internal.files.InputFile;
import io.millrace.dataflow.internal.text.Cells;
import io.millrace.dataflow.internal.text.RecordColumns;
import io.millrace.dataflow.internal.text.ValueTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the top of a file for its separator, its header and the place where its rows start. */
final class LayoutFinder {
  private static final List<Character> USUAL_SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int MAX_TITLE_LINES = 100;
  private static final int SAMPLE_ROWS = 20;

  /** No further line is looked at beyond this many bytes, since all are held in memory. */
  private static final int MAX_LOOKAHEAD = 1 << 20;

  private record Line(long offset, long number) {}

  private record Candidate(Line line, char separator, Heading heading) {}

  private final Dialect dialect;
  private final RecordColumns record;
  private final InputFile file;
  private final Set<Integer> inFolders;
  private final RowScanner rows;
  private List<Character> separators;

  /** The scanner stands at the start of the file. */
  LayoutFinder(Dialect dialect, RecordColumns record, InputFile file, RowScanner rows) {
    this.dialect = dialect;
    this.record = record;
    this.file = file;
    this.rows = rows;
    inFolders = record.folderTexts(file).keySet();
    separators = dialect.separator() == null ? USUAL_SEPARATORS : List.of(dialect.separator());
  }

  /** Leaves the scanner at the first row. Returns null if the file is blank. */
  @Nullable Layout find() throws IOException {
    skipByteOrderMark();
    for (int i = 0; i < dialect.skipLines(); i++) {
      rows.skipLine();
    }
    if (dialect.header()) {
      obeySeparatorLine();
    }
    if (!skipBlankLines()) {
      return null;
    }
    rows.pin();
    Layout layout = dialect.header() ? findHeader() : findSeparator();
    rows.rewind(layout.firstOffset(), layout.firstLine());
    rows.unpin();
    return layout;
  }

  private void skipByteOrderMark() throws IOException {
    if (startsWith("\u00ef\u00bb\u00bf")) {
      rows.rewind(rows.offset() + 3, rows.line());
    }
  }

  /** Excel's {@code sep=;} above the header. */
  private void obeySeparatorLine() throws IOException {
    int named = rows.peek(4);
    boolean ends = rows.peek(5) == '\n' || rows.peek(5) == '\r';
    if (ends && named < 0x80 && named != '"' && named != '\r' && startsWith("sep=")) {
      separators = dialect.separator() == null ? List.of((char) named) : separators;
      rows.skipLine();
    }
  }

  /** Compares bytes, one for each character. */
  private boolean startsWith(String bytes) throws IOException {
    for (int i = 0; i < bytes.length(); i++) {
      if (rows.peek(i) != bytes.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether anything follows them. */
  private boolean skipBlankLines() throws IOException {
    for (int ahead = 0; ahead < MAX_LOOKAHEAD; ) {
      int b = rows.peek(ahead++);
      if (b < 0) {
        return false;
      } else if (b == '\n' || b == '\r') {
        rows.skipLine();
        ahead = 0;
      } else if (b != ' ' && b != '\t') {
        break;
      }
    }
    return true;
  }

  private Line here() {
    return new Line(rows.offset(), rows.line());
  }

  /** Scans a row, and returns whether it is well-formed. */
  private boolean scan(Line line, char separator) throws IOException {
    rows.rewind(line.offset(), line.number());
    rows.separateBy((byte) separator);
    return rows.next() == Found.ROW && rows.malformedField() < 0;
  }

  /** Without a header: the first separator that gives the first full row the right width. */
  private Layout findSeparator() throws IOException {
    Heading heading = Heading.declared(dialect, record, inFolders);
    if (!heading.isUsable()) {
      throw failure("has " + heading.problem() + ", which columns(...) names");
    }
    Line first = here();
    int columns = heading.names().size();
    char chosen = separators.get(0);
    for (char separator : separators) {
      boolean formed = scan(first, separator);
      while (formed && rows.isBlankFrom(0) && rows.offset() - first.offset() < MAX_LOOKAHEAD) {
        formed = rows.next() == Found.ROW;
      }
      if (formed && new Width(columns, columns, Integer.MAX_VALUE).admits(rows)) {
        chosen = separator;
        break;
      }
    }
    return layout(chosen, heading, columns, new byte[0], false, first);
  }

  /** The header is the first line that names all components, under any separator. */
  private Layout findHeader() throws IOException {
    long top = rows.offset();
    List<Line> titles = new ArrayList<>();
    Candidate closest = null;
    do {
      Line line = here();
      Candidate candidate = bestReading(line);
      if (candidate != null && candidate.heading().isComplete()) {
        return accept(candidate, titles);
      }
      closest = likelier(closest, candidate);
      titles.add(line);
      rows.rewind(line.offset(), line.number());
      rows.skipLine();
    } while (titles.size() <= MAX_TITLE_LINES
        && rows.offset() - top < MAX_LOOKAHEAD
        && rows.peek(0) >= 0);
    throw noHeader(closest);
  }

  private @Nullable Candidate bestReading(Line line) throws IOException {
    Candidate whole = null;
    Candidate divided = null;
    for (char separator : separators) {
      if (!scan(line, separator) || (rows.fields() == 1 && whole != null)) {
        continue;
      }
      List<String> names = new ArrayList<>();
      for (int column = 0; column < rows.fields(); column++) {
        names.add(rows.text(column));
      }
      Candidate candidate = new Candidate(line, separator, new Heading(names, record, inFolders));
      if (names.size() == 1) {
        whole = candidate;
      } else {
        divided = likelier(divided, candidate);
      }
    }
    // Undivided, "first;name" would pass for the column firstName.
    return divided != null ? divided : whole;
  }

  private static @Nullable Candidate likelier(@Nullable Candidate one, @Nullable Candidate other) {
    return one == null || (other != null && other.heading().isLikelierThan(one.heading()))
        ? other
        : one;
  }

  private Layout accept(Candidate header, List<Line> titles) throws IOException {
    Heading heading = header.heading();
    if (!heading.isUsable()) {
      throw failure("has " + heading.problem() + " in line " + header.line().number());
    }
    for (Line title : titles) {
      if (scan(title, header.separator()) && looksLikeRow(heading)) {
        throw failure(
            "has its header in line "
                + header.line().number()
                + ", but line "
                + title.number()
                + " looks like a row; if it is a title, set skipLines("
                + (header.line().number() - 1)
                + ")");
      }
    }
    scan(header.line(), header.separator());
    byte[] bytes = Arrays.copyOfRange(rows.bytes(), rows.start(0), rows.rowEnd());
    return layout(header.separator(), heading, heading.named(), bytes, isPadded(heading), here());
  }

  private boolean looksLikeRow(Heading heading) {
    if (heading.named() == 1 || rows.fields() != heading.names().size()) {
      return false;
    }
    if (rows.isBlankFrom(1)) {
      return false;
    }
    for (int field = 0; field < record.size(); field++) {
      int column = heading.columnOf()[field];
      try {
        if (column != Layout.IN_FOLDER) {
          Class<?> type = ValueTypes.unwrapped(record.component(field));
          Cells.parser(type, dialect.spelling()).parse(rows.text(column));
        }
      } catch (IllegalArgumentException e) {
        return false;
      }
    }
    return true;
  }

  /** Whether a space stands beside every separator of the header, as when it is typed. */
  private boolean isPadded(Heading heading) {
    for (int column = 1; column < heading.named(); column++) {
      if (!rows.raw(column - 1).endsWith(" ") && !rows.raw(column).startsWith(" ")) {
        return false;
      }
    }
    return heading.named() > 1;
  }

  private Layout layout(
      char separator, Heading heading, int named, byte[] header, boolean padded, Line first)
      throws IOException {
    rows.rewind(first.offset(), first.number());
    rows.separateBy((byte) separator);
    int declared = heading.names().size();
    return new Layout(
        (byte) separator,
        dialect.separator() == null,
        heading.columnOf(),
        new Width(named, declared, widest(declared)),
        header,
        padded || dialect.trimsSpaces(),
        first.offset(),
        first.number());
  }

  /**
   * Trailing separators count only if most of the first rows have them. In a single row, one may
   * come from a separator inside a value, which has shifted the others.
   */
  private int widest(int declared) throws IOException {
    long top = rows.offset();
    int sampled = 0;
    int trailing = 0;
    int widest = declared;
    while (sampled < SAMPLE_ROWS
        && rows.offset() - top < MAX_LOOKAHEAD
        && rows.next() == Found.ROW) {
      if (!rows.isBlankFrom(0)) {
        sampled++;
        if (rows.fields() > declared && rows.isBlankFrom(declared)) {
          widest = trailing++ == 0 ? rows.fields() : Math.min(widest, rows.fields());
        }
      }
    }
    return trailing * 2 > sampled ? widest : declared;
  }

  private DataflowException noHeader(@Nullable Candidate closest) {
    if (closest == null) {
      return failure(
          "has no header: its top has a stray quote, or a row of more than "
              + (RowScanner.MAX_ROW_BYTES >> 20)
              + " MB");
    }
    Heading heading = closest.heading();
    String advice = "";
    if (heading.problem().indexOf('\ufffd') >= 0 || heading.problem().indexOf(0) >= 0) {
      advice = "; it is not valid " + dialect.charset() + ", so set its charset(...)";
    } else if (heading.matchesNothing()) {
      advice =
          "; set noHeader() if it has no header, separator(...) if it has another separator,"
              + " or skipLines(...) if the header is further down";
    }
    return failure("has " + heading.problem() + " in line " + closest.line().number() + advice);
  }

  private DataflowException failure(String predicate) {
    return new DataflowException(file.name() + " " + predicate);
  }
}
