package io.millrace.cli.compare.records;

import com.google.common.collect.PeekingIterator;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares the records of two files. It reads them side by side, and sorts those that differ from
 * their neighbour to cancel the ones that merely moved. It sorts the rest again, by {@link
 * Likeness#outline}, to pair those that an open order explains.
 */
final class FileComparison {
  private final String name;
  private final OpenOrder open;
  private final RowReader ours;
  private final RowReader stock;
  private final Tally tally;
  private long moved;
  private boolean keysInStep = true;
  private boolean unmatched;
  private String firstDeparture = "";

  FileComparison(String name, OpenOrder open, RowReader ours, RowReader stock, Tally tally) {
    this.name = name;
    this.open = open;
    this.ours = ours;
    this.stock = stock;
    this.tally = tally;
  }

  /** Four sorters hold up to the given bytes each. */
  void run(Path scratch, long sorterBytes) throws IOException {
    try (RowSorter ourRows = new RowSorter(scratch, sorterBytes);
        RowSorter stockRows = new RowSorter(scratch, sorterBytes);
        RowSorter ourRest = new RowSorter(scratch, sorterBytes);
        RowSorter stockRest = new RowSorter(scratch, sorterBytes)) {
      readSideBySide(ourRows, stockRows);
      cancelEqual(ourRows.sorted(), stockRows.sorted(), ourRest, stockRest);
      pairAlike(ourRest.sorted(), stockRest.sorted());
    }
    // A missing record shifts all that follow it, which says nothing of their order.
    if (!unmatched && (moved > 0 || !keysInStep)) {
      tally.add(kindOfMove(), Math.max(1, moved), name, () -> firstDeparture);
    }
  }

  private Difference kindOfMove() {
    if (open == OpenOrder.NONE || (open == OpenOrder.VALUES && !keysInStep)) {
      return Difference.WRONG_ORDER;
    }
    return keysInStep ? Difference.EQUAL_KEYS : Difference.KEY_ORDER;
  }

  private void readSideBySide(RowSorter ourRows, RowSorter stockRows) throws IOException {
    for (long number = 1; ; number++) {
      Row a = ours.next();
      Row b = stock.next();
      if (a == null && b == null) {
        return;
      }
      if (Objects.equals(a, b)) {
        continue;
      }
      if (a != null) {
        ourRows.add(a);
      }
      if (b != null) {
        stockRows.add(b);
      }
      if (a != null && b != null && keysInStep) {
        keysInStep =
            a.key().equals(b.key())
                || Likeness.differInRoundingAtMost(ours.legible(a).key(), stock.legible(b).key());
        if (firstDeparture.isEmpty() || !keysInStep) {
          firstDeparture =
              "record " + number + ": " + sideBySide(ours.legible(a), stock.legible(b));
        }
      }
    }
  }

  @SuppressWarnings("NullAway") // It takes every element of a PeekingIterator for nullable.
  private void cancelEqual(
      PeekingIterator<Row> a, PeekingIterator<Row> b, RowSorter ourRest, RowSorter stockRest)
      throws IOException {
    while (a.hasNext() || b.hasNext()) {
      int order = !a.hasNext() ? 1 : !b.hasNext() ? -1 : a.peek().compareTo(b.peek());
      if (order < 0) {
        ourRest.add(outlined(ours.legible(a.next())));
      } else if (order > 0) {
        stockRest.add(outlined(stock.legible(b.next())));
      } else {
        a.next();
        b.next();
        moved++;
      }
    }
  }

  @SuppressWarnings("NullAway") // It takes every element of a PeekingIterator for nullable.
  private void pairAlike(PeekingIterator<Row> a, PeekingIterator<Row> b) {
    while (a.hasNext() || b.hasNext()) {
      int order = !a.hasNext() ? 1 : !b.hasNext() ? -1 : a.peek().key().compareTo(b.peek().key());
      Difference kind = order == 0 ? explanation(inner(a.peek()), inner(b.peek())) : null;
      if (kind != null) {
        Row first = inner(a.next());
        Row second = inner(b.next());
        tally.add(kind, 1, name, () -> sideBySide(first, second));
      } else if (order < 0 || (order == 0 && a.peek().compareTo(b.peek()) < 0)) {
        alone(Difference.ONLY_OURS, inner(a.next()));
      } else {
        alone(Difference.ONLY_STOCK, inner(b.next()));
      }
    }
  }

  private @Nullable Difference explanation(Row a, Row b) {
    if (open == OpenOrder.NONE
        || !ours.showsFields()
        || !Likeness.differInRoundingAtMost(a.key(), b.key())) {
      return null;
    }
    if (Likeness.differInRoundingAtMost(a.value(), b.value())) {
      return Difference.ROUNDING;
    }
    return Likeness.differInRoundingAtMost(
            Likeness.inStandardOrder(a.value()), Likeness.inStandardOrder(b.value()))
        ? Difference.JOINED
        : null;
  }

  private void alone(Difference kind, Row row) {
    unmatched = true;
    boolean opaque = open != OpenOrder.NONE && !(ours.showsFields() && stock.showsFields());
    tally.add(
        opaque ? Difference.OPAQUE : kind,
        1,
        name,
        () -> Printable.ofBytes(row.key() + row.value(), ""));
  }

  /** Wraps a legible record in one whose key is its outline. */
  private static Row outlined(Row row) {
    return new Row(Likeness.outline(row), row.key().length() + ":" + row.key() + row.value());
  }

  private static Row inner(Row outlined) {
    int colon = outlined.value().indexOf(':');
    int keyLength = Integer.parseInt(outlined.value().substring(0, colon));
    return LineRows.split(outlined.value().substring(colon + 1), keyLength);
  }

  private static String sideBySide(Row ours, Row stock) {
    String a = ours.key() + ours.value();
    String b = stock.key() + stock.value();
    return "Millrace \""
        + Printable.ofBytes(a, b)
        + "\", Hadoop \""
        + Printable.ofBytes(b, a)
        + "\"";
  }
}
