package io.millrace.tasktracker.shuffle;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.RecordCursor;
import io.millrace.core.task.IdleCores;
import io.millrace.tasktracker.order.BytesOrder;
import io.millrace.tasktracker.order.KeyOrder;
import io.millrace.tasktracker.order.NumberOrder;
import io.millrace.tasktracker.order.SortKey;
import io.millrace.tasktracker.shuffle.Shuffle.Row;
import io.millrace.tasktracker.sort.PageWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Sorting, merging and combining, against the JDK's stable sort. */
public class SortedEdgeTest {
  private static final long AMPLE = 256 << 20;
  private static final KeyOrder BYTES = BytesOrder.afterHeader(0);

  @SuppressWarnings("UnnecessaryMethodReference") // Hides that the order is normalized.
  private static final KeyOrder OPAQUE = BYTES::newKey;

  private static final Comparator<Row> BY_KEY =
      comparingInt(Row::partition).thenComparing(Row::key);

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(180);

  private final Random random = new Random(1);
  private final Semaphore idle = new Semaphore(2);
  private final IdleCores twoCores = this::runIfIdle;
  private final List<Supplier<String>> keyShapes =
      List.of(
          () -> letters(random.nextInt(12), 256),
          () -> letters(random.nextInt(20), 2),
          () -> "http://example.org/a/long/path/" + letters(3, 40),
          () -> "\0".repeat(random.nextInt(30)),
          () -> "n".repeat(random.nextInt(140)),
          () -> random.nextInt(10) == 0 ? letters(5, 256) : "hot" + letters(random.nextInt(2), 3),
          () -> "same");

  @Test
  public void everySmallCountSortsStably() throws IOException {
    for (int count = 0; count < 300; count++) {
      List<List<Row>> rows = rows(1, count, 1, keyShapes.get(count % keyShapes.size()));
      assertSorts(rows, 1, count % 4 == 0 ? OPAQUE : BYTES, shuffle(AMPLE, IdleCores.NONE));
    }
  }

  @Test
  public void countsBeyondACacheSortStablyWithAndWithoutIdleCores() throws IOException {
    for (Supplier<String> keys : keyShapes) {
      assertSorts(
          rows(1, 32_768 + random.nextInt(2), 1, keys), 1, BYTES, shuffle(AMPLE, IdleCores.NONE));
      assertSorts(rows(2, 45_000, 1, keys), 1, BYTES, shuffle(AMPLE, twoCores));
    }
  }

  @Test
  public void numbersOfEveryWidthSortStably() throws IOException {
    for (int width : List.of(1, 2, 4, 8)) {
      List<List<Row>> rows = rows(1, 40_000, 1, () -> letters(width - 1, 3) + letters(1, 128));
      assertSorts(rows, 1, NumberOrder.integers(width), shuffle(AMPLE, twoCores));
    }
  }

  @Test
  public void runsAreMergedStablyHoweverFewFitInMemory() throws IOException {
    for (Supplier<String> keys : keyShapes) {
      for (KeyOrder order : List.of(BYTES, OPAQUE)) {
        Shuffle narrow = shuffle(4096 << random.nextInt(3), twoCores);
        assertSorts(rows(7, 500, 3, keys), 3, order, narrow);
        assertThat(narrow.spilledRecords()).isPositive();
      }
    }
  }

  @Test
  public void largeRunsAreMergedWhileIdleCoresHelp() throws IOException {
    Shuffle spilling = shuffle(2 << 20, twoCores);
    assertSorts(rows(2, 100_000, 1, keyShapes.get(0)), 1, BYTES, spilling);
    assertThat(spilling.spilledRecords()).isPositive();
  }

  @Test
  public void recordsMayBeLargerThanAPageOrTheWholeBudget() throws IOException {
    Supplier<String> keys =
        () -> (random.nextInt(40) == 0 ? "a".repeat(300_000) : "a") + letters(1, 256);
    for (long capacity : List.of(4096L, AMPLE)) {
      for (KeyOrder order : List.of(BYTES, OPAQUE)) {
        assertSorts(rows(2, 200, 2, keys), 2, order, shuffle(capacity, twoCores));
      }
    }
  }

  @Test
  public void anInconsistentOrderLosesNoRecord() throws IOException {
    KeyOrder coinToss =
        () ->
            new SortKey() {
              @Override
              public void point(byte[] bytes, int offset, int length) {}

              @Override
              public int compareWith(SortKey other) {
                return random.nextInt(3) - 1;
              }
            };
    for (long capacity : List.of(4096L, AMPLE)) {
      List<List<Row>> rows = rows(5, 1000, 2, keyShapes.get(0));
      List<Row> read = shuffle(capacity, twoCores).run(rows, 2, coinToss, null);
      read.sort(comparing(Row::value));
      assertSameRows(read, joined(rows));
    }
  }

  @Test
  public void foldingKeepsEachSumAndCountsEachRecordOnce() throws IOException {
    for (Supplier<String> keys : keyShapes) {
      for (long capacity : List.of(32L << 10, AMPLE)) {
        assertFolds(rows(2, 3000, 3, keys), capacity);
      }
    }
  }

  @Test
  public void foldingStaysRightWhenKeysTurnOutToBeDistinct() throws IOException {
    assertFolds(rows(1, 300_000, 3, () -> letters(3, 200)), AMPLE);
  }

  @Test
  public void anUnknownCombinerGetsWholeGroupsOnceAndInOrderEvenIfTheySpill() throws IOException {
    for (Supplier<String> keys : keyShapes) {
      List<Row> rows = new ArrayList<>();
      for (Row row : rows(1, 3000, 1, keys).get(0)) {
        rows.addAll(
            Collections.nCopies(1 + random.nextInt(2), new Row(0, row.key(), random.nextInt(2))));
      }
      for (long capacity : List.of(16L << 10, AMPLE)) {
        Summing combiner = new Summing(false);
        List<Row> read = shuffle(capacity, twoCores).run(List.of(rows), 1, BYTES, combiner);
        assertSameRows(combiner.seen, rows.stream().sorted(BY_KEY).toList());
        assertSameRows(read, sums(rows));
      }
    }
  }

  private void assertFolds(List<List<Row>> rows, long capacity) throws IOException {
    Summing combiner = new Summing(true);
    List<Row> read = shuffle(capacity, twoCores).run(rows, 3, BYTES, combiner);
    assertThat(read).isSortedAccordingTo(BY_KEY);
    assertSameRows(sums(read), sums(joined(rows)));
    assertThat(combiner.folded + combiner.seen.size()).isEqualTo(joined(rows).size());
  }

  private static void assertSorts(
      List<List<Row>> rows, int partitions, KeyOrder order, Shuffle shuffle) throws IOException {
    assertSameRows(
        shuffle.run(rows, partitions, order, null), joined(rows).stream().sorted(BY_KEY).toList());
  }

  private static void assertSameRows(List<Row> actual, List<Row> expected) {
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int i = 0; i < actual.size(); i++) {
      if (!actual.get(i).equals(expected.get(i))) {
        assertThat(actual.get(i)).as("row %d of %d", i, actual.size()).isEqualTo(expected.get(i));
      }
    }
  }

  private Shuffle shuffle(long capacity, IdleCores cores) {
    return new Shuffle(folder.getRoot().toPath().resolve("spill"), capacity, cores);
  }

  private boolean runIfIdle(Runnable work) {
    if (!idle.tryAcquire()) {
      return false;
    }
    new Thread(
            () -> {
              work.run();
              idle.release();
            })
        .start();
    return true;
  }

  /** Each value is its row's number, so that a change in the order of equal keys shows. */
  private List<List<Row>> rows(int producers, int each, int partitions, Supplier<String> keys) {
    List<List<Row>> all = new ArrayList<>();
    for (int producer = 0; producer < producers; producer++) {
      List<Row> rows = new ArrayList<>();
      for (int i = 0; i < each; i++) {
        rows.add(new Row(random.nextInt(partitions), keys.get(), producer * each + i));
      }
      all.add(rows);
    }
    return all;
  }

  private String letters(int length, int alphabet) {
    char[] letters = new char[length];
    for (int i = 0; i < length; i++) {
      letters[i] = (char) random.nextInt(alphabet);
    }
    return new String(letters);
  }

  private static List<Row> joined(List<List<Row>> producers) {
    return producers.stream().flatMap(List::stream).toList();
  }

  private static List<Row> sums(List<Row> rows) {
    Map<Row, Row> sums = new TreeMap<>(BY_KEY);
    for (Row row : rows) {
      sums.merge(row, row, (a, b) -> new Row(a.partition(), a.key(), a.value() + b.value()));
    }
    return List.copyOf(sums.values());
  }

  private static final class Summing implements Combiner {
    final List<Row> seen = new ArrayList<>();
    long folded;
    private final boolean folds;

    Summing(boolean folds) {
      this.folds = folds;
    }

    @Override
    public void combine(RecordCursor sorted, PageWriter output) throws IOException {
      List<Row> rows = new ArrayList<>();
      Shuffle.read(sorted, 0, rows);
      seen.addAll(rows);
      for (Row sum : sums(rows)) {
        ByteSink record = new ByteSink(16);
        int keyLength = Shuffle.encode(sum, record);
        output.write(record.array(), 0, keyLength, Integer.BYTES);
      }
    }

    @Override
    public boolean groupsEqualBytes() {
      return true;
    }

    @Override
    public boolean needsAtOnce(long records, long bytes) {
      return !folds;
    }

    @Override
    public @Nullable Fold fold() {
      Fold add =
          (sum, at, added, from) ->
              Bytes.putInt(sum, at, Bytes.getInt(sum, at) + Bytes.getInt(added, from));
      return folds ? add : null;
    }

    @Override
    public void countFolded(long records) {
      folded += records;
    }
  }
}
