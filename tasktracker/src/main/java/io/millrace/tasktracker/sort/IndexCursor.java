package io.millrace.tasktracker.sort;

import io.millrace.core.page.RecordCursor;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads records in the order of their index entries, which may still be being sorted ahead. */
final class IndexCursor extends RecordCursor {
  private static final int LOOK_AHEAD = 64;
  private static final int CACHE_LINE = 64;

  private final RecordArena arena;
  private final long[] entries;
  private final int end;
  private final SharedWork sorting;
  private final List<Integer> pieceEnds;
  private final @Nullable IntUnaryOperator copiesAt;
  private int position;
  private int fetchedEnd;
  private int sortedEnd;
  private int nextPiece;

  @SuppressWarnings("unused") // Keeps the compiler from removing the loads that fill the cache.
  private int fetched;

  IndexCursor(
      RecordArena arena,
      long[] entries,
      int from,
      int to,
      SharedWork sorting,
      List<Integer> pieceEnds,
      @Nullable IntUnaryOperator copiesAt) {
    this.arena = arena;
    this.entries = entries;
    this.end = to;
    this.sorting = sorting;
    this.pieceEnds = pieceEnds;
    this.copiesAt = copiesAt;
    position = from;
    fetchedEnd = from;
    sortedEnd = from;
  }

  @Override
  public boolean next() {
    if (position == fetchedEnd && !fetch()) {
      return false;
    }
    int address = (int) entries[position++];
    moveTo(arena.page(address), RecordArena.offset(address));
    if (copiesAt != null) {
      setCopies(copiesAt.applyAsInt(address));
    }
    return true;
  }

  /** Touches the next records in one tight loop, so that their cache misses overlap. */
  private boolean fetch() {
    if (position == end) {
      return false;
    }
    if (position == sortedEnd) {
      if (nextPiece < pieceEnds.size()) {
        sorting.complete(nextPiece);
        sortedEnd = pieceEnds.get(nextPiece++);
      } else {
        sortedEnd = end;
      }
    }
    fetchedEnd = Math.min(sortedEnd, position + LOOK_AHEAD);
    // The latest record's size is the guess at theirs.
    int reach = Math.min(keyLength() + valueLength(), 2 * CACHE_LINE);
    int sum = touch(0);
    for (int distance = reach; distance > CACHE_LINE / 2; distance -= CACHE_LINE) {
      sum += touch(distance);
    }
    fetched = sum;
    return true;
  }

  private int touch(int distance) {
    int sum = 0;
    for (int i = position; i < fetchedEnd; i++) {
      byte[] page = arena.page((int) entries[i]);
      sum += page[Math.min(RecordArena.offset((int) entries[i]) + distance, page.length - 1)];
    }
    return sum;
  }
}
