package io.millrace.dataflow;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import io.millrace.dataflow.function.Emitter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Builds a random program, and beside it works out each dataset with plain lists. */
final class RandomPlan {
  private static final int MAX_ROWS = 6000;
  private static final Order<Row> ORDER =
      Order.byDescending(Row::group).thenBy(Row::text).thenByDescending(Row::number);
  private static final Comparator<Row> SAME_ORDER =
      comparing(Row::group, nullsFirst(Comparator.<Integer>naturalOrder()))
          .reversed()
          .thenComparing(Row::text, naturalOrder())
          .thenComparing(comparing(Row::number).reversed());

  record Row(Integer group, long number, String text) {
    Row plus(Row other) {
      int groups = Objects.hashCode(group) + Objects.hashCode(other.group);
      return new Row(groups % 500, number * 3 + other.number, text);
    }
  }

  /** In an ordered one, the dataset must give the rows in the list's order. */
  record Plain(Dataset<Row> dataset, List<Row> rows, boolean ordered) {}

  record Keyed(KeyedDataset<Integer, Row> dataset, List<Pair<Integer, Row>> pairs) {
    Map<Integer, List<Row>> groups() {
      Map<Integer, List<Row>> groups = new LinkedHashMap<>();
      pairs.forEach(p -> groups.computeIfAbsent(p.key(), key -> new ArrayList<>()).add(p.value()));
      return groups;
    }
  }

  private static final Row NONE = new Row(7, -1, "none");

  private final Dataflow flow;
  private final Random random;
  final List<Plain> plains = new ArrayList<>();
  final List<Keyed> keyeds = new ArrayList<>();

  RandomPlan(Dataflow flow, Random random) {
    this.flow = flow;
    this.random = random;
    plains.add(source());
    keyeds.add(keyBy(source()));
  }

  /** Adds one operator on top of earlier datasets, mostly recent ones. */
  void grow() {
    if (random.nextInt(5) < 2) {
      Plain plain = plain(recent(plains));
      if (plain.rows().size() <= MAX_ROWS) {
        plains.add(plain);
      }
    } else {
      Keyed keyed = keyed(recent(keyeds));
      if (keyed.pairs().size() <= MAX_ROWS) {
        keyeds.add(keyed);
      }
    }
  }

  private <T> T recent(List<T> all) {
    return all.get(all.size() - 1 - Math.min(random.nextInt(all.size()), random.nextInt(2)));
  }

  private Plain source() {
    int count = new int[] {0, 1, 40, 300, 1500}[random.nextInt(5)];
    int groups = new int[] {3, 50, 1000}[random.nextInt(3)];
    boolean skewed = random.nextInt(4) == 0;
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int group = skewed && random.nextBoolean() ? 1 : random.nextInt(groups);
      String text = "é".repeat(random.nextInt(3)) + "x".repeat(random.nextInt(100) == 0 ? 900 : 2);
      rows.add(new Row(group == 0 ? null : group, random.nextInt(200) - 50, text));
    }
    return new Plain(flow.from(rows), rows, true);
  }

  private Plain plain(Plain in) {
    Dataset<Row> data = in.dataset();
    List<Row> rows = in.rows();
    int n = 1 + random.nextInt(7);
    List<Row> sorted = rows.stream().sorted(SAME_ORDER).toList();
    return switch (random.nextInt(17)) {
      case 0 -> source();
      case 1 ->
          new Plain(
              data.map(row -> row.plus(NONE)),
              rows.stream().map(row -> row.plus(NONE)).toList(),
              in.ordered());
      case 2 ->
          new Plain(
              data.filter(row -> row.number() % n != 1),
              rows.stream().filter(row -> row.number() % n != 1).toList(),
              in.ordered());
      case 3 ->
          new Plain(
              data.flatMap(RandomPlan::copies),
              rows.stream().flatMap(row -> copies(row).stream()).toList(),
              in.ordered());
      case 4 ->
          new Plain(
              data.mapPartitions((Iterable<Row> all, Emitter<Row> out) -> all.forEach(out::emit)),
              rows,
              in.ordered());
      case 5 -> {
        Plain other = plains.get(random.nextInt(plains.size()));
        yield new Plain(data.union(other.dataset()), both(rows, other.rows()), false);
      }
      case 6 -> new Plain(data.distinct(), List.copyOf(new LinkedHashSet<>(rows)), false);
      case 7 ->
          new Plain(random.nextBoolean() ? data.sort(ORDER) : data.sort(ORDER, n), sorted, true);
      case 8 -> new Plain(data.top(n * n, ORDER), first(sorted, n * n), true);
      case 9 ->
          in.ordered()
              ? new Plain(data.limit(n * 30 - 30), first(rows, n * 30 - 30), true)
              : new Plain(data.sort(ORDER).limit(n), first(sorted, n), true);
      case 10 -> new Plain(data.repartition(n), rows, false);
      case 11 -> new Plain(data.partitionBy(n, row -> Math.floorMod(row.number(), n)), rows, false);
      case 12 -> new Plain(data.coalesce(1 + n / 3), rows, in.ordered());
      case 13 ->
          new Plain(random.nextBoolean() ? data.cache() : data.checkpoint(), rows, in.ordered());
      case 14 -> {
        Plain side = plains.get(random.nextInt(plains.size()));
        Row size = new Row(0, side.rows().size(), "");
        yield new Plain(
            data.mapWith(side.dataset(), (row, all) -> row.plus(new Row(0, all.size(), ""))),
            rows.stream().map(row -> row.plus(size)).toList(),
            in.ordered());
      }
      default -> {
        Keyed keyed = recent(keyeds);
        yield new Plain(
            keyed.dataset().map((key, row) -> row.plus(new Row(key, 0, ""))),
            keyed.pairs().stream().map(p -> p.value().plus(new Row(p.key(), 0, ""))).toList(),
            false);
      }
    };
  }

  private Keyed keyed(Keyed in) {
    KeyedDataset<Integer, Row> data = in.dataset();
    Keyed other = keyeds.get(random.nextInt(keyeds.size()));
    int n = 1 + random.nextInt(8);
    return switch (random.nextInt(17)) {
      case 0, 1, 2 -> keyBy(recent(plains));
      case 3 -> new Keyed(data.reduce(RandomPlan::merge), perKey(in, RandomPlan::mergeAll));
      case 4 ->
          new Keyed(
              data.aggregate(
                  Aggregates.all(
                      Aggregates.count(),
                      Aggregates.sumLong((Row row) -> row.number() % 1000),
                      (count, sum) -> new Row(count.intValue(), sum, ""))),
              perKey(
                  in,
                  rows ->
                      List.of(
                          new Row(
                              rows.size(),
                              rows.stream().mapToLong(r -> r.number() % 1000).sum(),
                              ""))));
      case 5 ->
          new Keyed(
              data.mapGroups(ORDER, (key, rows) -> fold(rows)),
              perKey(in, rows -> List.of(fold(rows.stream().sorted(SAME_ORDER).toList()))));
      case 6 ->
          new Keyed(
              data.filter((key, row) -> row.number() % n != 1),
              in.pairs().stream().filter(p -> p.value().number() % n != 1).toList());
      case 7 -> new Keyed(data.union(other.dataset()), both(in.pairs(), other.pairs()));
      case 8 ->
          new Keyed(
              random.nextBoolean() ? data.repartition(n) : data.repartitionByRange(n), in.pairs());
      case 9 -> new Keyed(random.nextBoolean() ? data.cache() : data.checkpoint(), in.pairs());
      case 10 ->
          new Keyed(
              data.cogroup(
                  other.dataset(),
                  (Integer key, Iterable<Row> left, Iterable<Row> right, Emitter<Row> out) ->
                      out.emit(sizes(left, right))),
              perKeyOfBoth(in, other, (left, right) -> List.of(sizes(left, right))));
      case 11 -> loop(in, other, n / 3);
      default -> join(in, other);
    };
  }

  private Keyed keyBy(Plain in) {
    return new Keyed(
        in.dataset().keyBy(Row::group),
        in.rows().stream().map(row -> new Pair<>(row.group(), row)).toList());
  }

  private Keyed join(Keyed left, Keyed right) {
    int kind = random.nextInt(6);
    JoinHint hint = random.nextBoolean() ? null : List.of(JoinHint.values()).get(random.nextInt(4));
    boolean hintsLeft = hint == JoinHint.BROADCAST ? kind == 2 : random.nextBoolean();
    boolean hints = hint != null && (hint != JoinHint.BROADCAST || kind != 3);
    KeyedDataset<Integer, Row> a = hints && hintsLeft ? left.dataset().hint(hint) : left.dataset();
    KeyedDataset<Integer, Row> b =
        hints && !hintsLeft ? right.dataset().hint(hint) : right.dataset();
    KeyedDataset<Integer, Row> joined =
        switch (kind) {
          case 0 -> a.join(b, Row::plus);
          case 1 -> a.leftJoin(b, (l, r) -> l.plus(r.orElse(NONE)));
          case 2 -> a.rightJoin(b, (l, r) -> l.orElse(NONE).plus(r));
          case 3 -> a.fullJoin(b, (l, r) -> l.orElse(NONE).plus(r.orElse(NONE)));
          case 4 -> a.semiJoin(b);
          default -> a.antiJoin(b);
        };
    return new Keyed(joined, perKeyOfBoth(left, right, (l, r) -> joinOneKey(kind, l, r)));
  }

  private static List<Row> joinOneKey(int kind, List<Row> left, List<Row> right) {
    if (kind >= 4) {
      return right.isEmpty() == (kind == 5) ? left : List.of();
    }
    List<Row> rows = new ArrayList<>();
    for (Row l : left.isEmpty() && kind >= 2 ? List.of(NONE) : left) {
      for (Row r : right.isEmpty() && kind % 2 == 1 ? List.of(NONE) : right) {
        // The result will be thrown away for its size, so all of it is not needed.
        if (rows.size() <= MAX_ROWS) {
          rows.add(l.plus(r));
        }
      }
    }
    return rows;
  }

  /** Each round joins with an invariant, moves rows to other keys, and reduces. */
  private Keyed loop(Keyed first, Keyed other, int rounds) {
    Keyed invariant = new Keyed(null, perKey(other, RandomPlan::mergeAll));
    Keyed expected = first;
    for (int round = 0; round < rounds; round++) {
      List<Pair<Integer, Row>> moved =
          perKeyOfBoth(expected, invariant, (l, r) -> joinOneKey(1, l, r)).stream()
              .map(p -> new Pair<>(p.value().group(), p.value()))
              .toList();
      expected = new Keyed(null, perKey(new Keyed(null, moved), RandomPlan::mergeAll));
    }
    return new Keyed(
        first
            .dataset()
            .iterate(
                rounds,
                state ->
                    state
                        .leftJoin(other.dataset().reduce(RandomPlan::merge), RandomPlan::plusOrNone)
                        .values()
                        .keyBy(Row::group)
                        .reduce(RandomPlan::merge)),
        expected.pairs());
  }

  private static Row plusOrNone(Row left, Optional<Row> right) {
    return left.plus(right.orElse(NONE));
  }

  private static List<Pair<Integer, Row>> perKey(Keyed in, UnaryOperator<List<Row>> function) {
    return perKeyOfBoth(in, in, (rows, same) -> function.apply(rows));
  }

  private static List<Pair<Integer, Row>> perKeyOfBoth(
      Keyed left, Keyed right, BiFunction<List<Row>, List<Row>, List<Row>> function) {
    Map<Integer, List<Row>> lefts = left.groups();
    Map<Integer, List<Row>> rights = right.groups();
    Set<Integer> keys = new LinkedHashSet<>(lefts.keySet());
    keys.addAll(rights.keySet());
    List<Pair<Integer, Row>> pairs = new ArrayList<>();
    for (Integer key : keys) {
      function
          .apply(lefts.getOrDefault(key, List.of()), rights.getOrDefault(key, List.of()))
          .forEach(row -> pairs.add(new Pair<>(key, row)));
    }
    return pairs;
  }

  private static Row merge(Row a, Row b) {
    Row least = SAME_ORDER.compare(a, b) <= 0 ? a : b;
    return new Row(least.group(), a.number() + b.number(), least.text());
  }

  private static List<Row> mergeAll(List<Row> rows) {
    return List.of(rows.stream().reduce(RandomPlan::merge).orElseThrow());
  }

  /** Depends on the order of the rows. */
  private static Row fold(Iterable<Row> rows) {
    Row folded = NONE;
    for (Row row : rows) {
      folded = folded.plus(row);
    }
    return folded;
  }

  private static Row sizes(Iterable<Row> left, Iterable<Row> right) {
    long sum = 0;
    int count = 0;
    for (Row row : left) {
      sum += row.number();
    }
    for (Row unused : right) {
      count++;
    }
    return new Row(count, sum, "");
  }

  private static List<Row> copies(Row row) {
    return List.of(row, row.plus(row)).subList(0, Math.floorMod(row.number(), 3));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  private static List<Row> first(List<Row> rows, int count) {
    return rows.subList(0, Math.min(count, rows.size()));
  }
}
