package io.millrace.dataflow.internal.codec;

import io.millrace.dataflow.Pair;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;

/** Seeded values of every supported type, crowded around edges so that ties are common. */
final class RandomValues {
  enum Suit {
    SPADES,
    HEARTS {
      @Override
      public String toString() {
        return "red";
      }
    },
    CLUBS
  }

  record Row(boolean flag, Suit suit, String name, BigDecimal price, LocalDate day, long id) {}

  record Primitives(double d, float f, char c, byte b, short s, int i) {}

  record Box<T>(T content, List<? extends T> more) {}

  record Tree(Integer label, Tree left, List<Tree> rest) {}

  private static final String CHARS =
      "\0\1\2\37 ?a~\177\200\u00ff\u0100\u0161\u07ff\u0800\ud7ff\ud800\udbff\udc00\udfff\ue000\uffff";

  private final Random random;

  RandomValues(long seed) {
    random = new Random(seed);
  }

  /** For each type, a supplier of its values and of null. */
  List<Supplier<Object>> types() {
    List<Supplier<Object>> leaves = leaves();
    List<Supplier<Object>> types = new ArrayList<>();
    for (Supplier<Object> leaf : leaves) {
      types.add(() -> orNull(leaf));
    }
    for (int i = 0; i < 60; i++) {
      types.add(around(types.get(random.nextInt(types.size())), types.get(i % leaves.size()), i));
    }
    return types;
  }

  private Supplier<Object> around(Supplier<Object> first, Supplier<Object> second, int choice) {
    return switch (choice % 7) {
      case 0 -> () -> list(first);
      case 1 -> () -> list(first).toArray();
      case 2 -> () -> new LinkedHashSet<>(list(first));
      case 3 -> () -> new Pair<>(first.get(), second.get());
      case 4 -> () -> Optional.ofNullable(first.get());
      case 5 -> () -> new Box<>(first.get(), list(first));
      default ->
          () -> {
            Map<Object, Object> map = new LinkedHashMap<>();
            list(first).forEach(value -> map.put(orNull(this::text), value));
            return map;
          };
    };
  }

  private List<Supplier<Object>> leaves() {
    return List.of(
        this::text,
        () -> "x".repeat(random.nextInt(40)) + text(),
        this::number,
        () -> (int) number(),
        () -> (short) number(),
        () -> (byte) number(),
        () -> (char) number(),
        random::nextBoolean,
        this::real,
        () -> (float) real(),
        this::integer,
        this::decimal,
        () -> new UUID(number(), number()),
        this::suit,
        this::date,
        this::time,
        () -> date().atTime(time()),
        () -> Instant.ofEpochSecond(number() >> 10, time().toNanoOfDay()),
        () -> Duration.ofSeconds(number(), random.nextInt(3)),
        () -> Period.of(random.nextInt(3) - 1, random.nextInt(14), (int) number()),
        () -> Year.from(date()),
        () -> YearMonth.from(date()),
        () -> MonthDay.from(date()),
        () -> time().atOffset(offset()),
        () -> date().atTime(time()).atOffset(offset()),
        () ->
            Instant.parse("2021-10-31T00:30:00Z")
                .plusSeconds(1800L * random.nextInt(4))
                .atZone(random.nextBoolean() ? region() : offset()),
        this::offset,
        this::region,
        this::bytes,
        () -> list(this::number).stream().mapToLong(n -> n).toArray(),
        () -> list(this::number).stream().mapToInt(Long::intValue).toArray(),
        () -> list(this::real).stream().mapToDouble(n -> n).toArray(),
        () -> text().toCharArray(),
        () -> new float[] {(float) real(), (float) real()},
        () -> new short[] {(short) number(), (short) number()},
        () -> new boolean[] {random.nextBoolean(), random.nextBoolean()},
        () -> list(this::text).toArray(new String[0]),
        () -> list(() -> orNull(this::suit)).toArray(new Suit[0]),
        () -> list(this::bytes).toArray(new byte[0][]),
        () -> new Text(bytes()),
        () -> new BytesWritable(bytes()),
        () -> new LongWritable(number()),
        () -> new VLongWritable(number()),
        () -> new IntWritable((int) number()),
        () -> new VIntWritable((int) number()),
        () -> new ShortWritable((short) number()),
        () -> new ByteWritable((byte) number()),
        () -> new BooleanWritable(random.nextBoolean()),
        () -> new DoubleWritable(real()),
        () -> new FloatWritable((float) real()),
        NullWritable::get,
        () ->
            new Row(
                random.nextBoolean(),
                orNull(this::suit),
                orNull(() -> pick("", "a")),
                orNull(this::decimal),
                orNull(this::date),
                number()),
        () ->
            new Primitives(
                real(), (float) real(), (char) number(), (byte) number(), (short) number(), -1),
        () -> tree(3));
  }

  private <T> T orNull(Supplier<T> values) {
    return random.nextInt(10) == 0 ? null : values.get();
  }

  private <T> List<T> list(Supplier<T> elements) {
    List<T> list = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      list.add(elements.get());
    }
    return list;
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private Tree tree(int depth) {
    return depth == 0
        ? null
        : new Tree(orNull(() -> 1), orNull(() -> tree(depth - 1)), list(() -> tree(depth - 1)));
  }

  private Suit suit() {
    return pick(Suit.values());
  }

  private String text() {
    return String.join("", list(() -> "" + CHARS.charAt(random.nextInt(CHARS.length()))));
  }

  private byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(4)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = pick(0, 1, 2, 127, 128, 255).byteValue();
    }
    return bytes;
  }

  private long number() {
    long edge = (pick(1L, -1L) << random.nextInt(64)) + random.nextInt(3) - 1;
    return pick(edge, random.nextLong() >> random.nextInt(64), random.nextInt(3) - 1L);
  }

  private double real() {
    double otherNan = Double.longBitsToDouble(0xfff8000000000123L);
    double special = pick(0.0, Double.NaN, Double.MIN_VALUE, Double.POSITIVE_INFINITY, 1.0);
    return pick(special, -special, otherNan, random.nextGaussian(), (double) number());
  }

  private BigInteger integer() {
    return BigInteger.valueOf(number()).multiply(BigInteger.valueOf(pick(1L, number())));
  }

  private BigDecimal decimal() {
    BigDecimal value = new BigDecimal(integer(), pick(0, 1, 2, -1, 20, -20));
    return value.setScale(value.scale() + pick(0, 0, 1, 2, 19));
  }

  private LocalDate date() {
    LocalDate near = LocalDate.ofEpochDay(random.nextInt(3));
    return pick(near, near, LocalDate.ofEpochDay(number() >> 30), LocalDate.MIN, LocalDate.MAX);
  }

  private LocalTime time() {
    return pick(LocalTime.of(random.nextInt(24), 0), LocalTime.MIN, LocalTime.MAX);
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofHours(pick(-18, -1, 0, 1, 2, 18));
  }

  private ZoneId region() {
    return ZoneId.of(pick("Europe/Paris", "Europe/Berlin", "UTC", "GMT+02:00"));
  }
}
