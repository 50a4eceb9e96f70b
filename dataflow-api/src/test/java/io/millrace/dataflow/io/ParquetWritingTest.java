package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.LocalInputFile;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ParquetWritingTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private String written;

  record Primitives(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}

  record Boxes(
      Boolean flag,
      Byte small,
      Long count,
      Double share,
      String text,
      DayOfWeek day,
      UUID id,
      BigInteger huge,
      LocalDate date,
      LocalTime time,
      LocalDateTime local,
      Instant instant,
      OffsetDateTime zoned) {}

  record Item(String name, int count, List<Long> codes) {}

  record Basket(
      long id,
      Item best,
      List<Item> items,
      List<List<String>> words,
      Map<String, Item> byName,
      Optional<String> note,
      Pair<String, Set<Integer>> generic) {}

  @SuppressWarnings("ArrayRecordComponent")
  record Packed(byte[] bytes, int[] numbers, String[][] table) {}

  record Price(BigDecimal amount) {}

  record Moment(Instant at) {}

  record Sale(Integer year, String region, long cents) {}

  record Tree(List<Tree> children) {}

  record Open(Object anything) {}

  record Lookup(Map<String, String> entries) {}

  private <T> List<T> roundTrip(Parquet<T> format, List<T> rows) throws Exception {
    io.write(format.to(fresh()), rows);
    return io.read(format.from(written));
  }

  private String fresh() throws Exception {
    written = new File(folder.newFolder(), "out").toString();
    return written;
  }

  private ParquetFileReader openWritten() throws Exception {
    File file = new File(written).listFiles((dir, name) -> name.startsWith("part"))[0];
    return ParquetFileReader.open(new LocalInputFile(file.toPath()));
  }

  @Test
  public void theExtremesOfEachPrimitiveComeBack() throws Exception {
    List<Primitives> rows =
        List.of(
            new Primitives(true, (byte) -128, (short) -32768, ' ', -1 << 31, -1L << 63, -0f, -0d),
            new Primitives(
                false, (byte) 127, (short) 32767, 'é', -1 >>> 1, -1L >>> 1, Float.NaN, 1 / 0d));

    assertThat(roundTrip(Parquet.of(Primitives.class), rows)).isEqualTo(rows);
  }

  @Test
  public void objectsComeBackAndNullIsNotEmpty() throws Exception {
    List<Boxes> rows =
        List.of(
            new Boxes(null, null, null, null, null, null, null, null, null, null, null, null, null),
            new Boxes(
                false,
                (byte) -1,
                0L,
                0.1,
                "",
                DayOfWeek.MONDAY,
                new UUID(-1, 2),
                BigInteger.TEN.pow(37).negate(),
                LocalDate.of(1582, 10, 10),
                LocalTime.of(23, 59, 59, 999_999_000),
                LocalDateTime.parse("2024-03-31T02:30:00"),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                OffsetDateTime.parse("2024-01-01T00:00+05:45")));

    assertThat(roundTrip(Parquet.of(Boxes.class), rows)).isEqualTo(rows);
    try (ParquetFileReader file = openWritten()) {
      assertThat(file.getFileMetaData().getSchema().toString())
          .contains(
              "optional int32 date (DATE)",
              "optional int64 local (TIMESTAMP(MICROS,false))",
              "optional int64 instant (TIMESTAMP(MICROS,true))",
              "optional binary id (STRING)");
      assertThat(file.getRowGroups().get(0).getColumns().get(0).getCodec()).hasToString("SNAPPY");
    }
  }

  @Test
  public void randomNestedRowsComeBackAcrossPagesRowGroupsAndSplits() throws Exception {
    Random random = new Random(7);
    List<Basket> rows = new ArrayList<>();
    for (int id = 0; id < 4000; id++) {
      Map<String, Item> byName = new HashMap<>();
      for (int i = random.nextInt(3); i > 0; i--) {
        byName.put(word(random), item(random));
      }
      rows.add(
          new Basket(
              id,
              item(random),
              list(random, () -> item(random)),
              list(random, () -> list(random, () -> orNull(random, word(random)))),
              orNull(random, byName),
              Optional.ofNullable(orNull(random, word(random))),
              orNull(random, new Pair<>(word(random), Set.of(id % 5)))));
    }
    Parquet<Basket> format = Parquet.of(Basket.class);
    io.withMemory(64 << 10).splitEvery(1);

    assertThat(roundTrip(format, rows)).isEqualTo(rows);
    try (ParquetFileReader file = openWritten()) {
      assertThat(file.getRowGroups()).hasSizeGreaterThan(2);
      assertThat(format.from(written).split(io)).hasSameSizeAs(file.getRowGroups());
    }
    assertThat(format.from(written).split(io.splitEvery(1 << 30))).hasSize(1);
  }

  private static Item item(Random random) {
    return orNull(
        random,
        new Item(
            orNull(random, word(random)),
            random.nextInt(),
            list(random, () -> orNull(random, random.nextLong()))));
  }

  private static String word(Random random) {
    return "ß😀\uFFFD".repeat(random.nextInt(2)) + random.nextInt(1 << random.nextInt(20));
  }

  private static <T> List<T> list(Random random, Supplier<T> element) {
    List<T> list = new ArrayList<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      list.add(element.get());
    }
    return orNull(random, list);
  }

  private static <T> T orNull(Random random, T value) {
    return random.nextInt(5) == 0 ? null : value;
  }

  @Test
  public void arraysComeBackAndRowsShareNone() throws Exception {
    Packed full = new Packed(new byte[] {-1, 0}, new int[] {3}, new String[][] {{null}, {}, null});
    List<Packed> rows = new ArrayList<>(Collections.nCopies(20, full));
    rows.add(new Packed(new byte[0], new int[0], null));

    List<Packed> read = roundTrip(Parquet.of(Packed.class), rows);

    assertThat(read).usingRecursiveFieldByFieldElementComparator().isEqualTo(rows);
    assertThat(read.get(0).bytes()).isNotSameAs(read.get(1).bytes());
  }

  @Test
  public void eachCompressionButBzip2Works() throws Exception {
    List<Sale> rows = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      rows.add(new Sale(i % 7, "region " + i, i));
    }
    Parquet<Sale> format = Parquet.of(Sale.class);
    for (Compression compression : Compression.values()) {
      if (compression == Compression.BZIP2) {
        assertThatThrownBy(() -> io.begin(format.to(fresh()).compress(compression)))
            .hasMessageContaining("Parquet has no BZIP2");
      } else {
        io.write(format.to(fresh()).compress(compression), rows);
        assertThat(io.read(format.from(written))).isEqualTo(rows);
      }
    }
  }

  @Test
  public void noRowsComeBackAsNone() throws Exception {
    assertThat(roundTrip(Parquet.of(Sale.class), List.of())).isEmpty();
  }

  @Test
  public void partitionFoldersFillTheirComponents() throws Exception {
    List<Sale> rows = List.of(new Sale(2024, "x/y", 1), new Sale(null, "007", 2));
    Parquet<Sale> format = Parquet.of(Sale.class);

    io.write(format.to(fresh()).partitionBy("year", "region"), rows);

    assertThat(io.read(format.from(written))).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  public void aDecimalOfAnyScaleComesBackEqualOrFails() throws Exception {
    Parquet<Price> usual = Parquet.of(Price.class);
    for (String text : List.of("0E+99", "-1E+19", "1E-18", "-12.5000000000000000000000")) {
      assertThat(roundTrip(usual, prices(text)).get(0).amount()).isEqualByComparingTo(text);
    }
    for (String text : List.of("1E+20", "1E-19", "1E+999999999", "1E-999999999")) {
      assertThatThrownBy(() -> roundTrip(usual, prices(text)))
          .isInstanceOf(DataflowException.class)
          .hasMessageContainingAll(text, "amount", "DECIMAL(38, 18)");
    }
    for (int precision : new int[] {9, 10, 18, 19, 38}) {
      String most = "9".repeat(precision - 2) + ".99";
      List<Price> rows = prices(most, "-" + most, "0.00");
      assertThat(roundTrip(usual.decimal("amount", precision, 2), rows)).isEqualTo(rows);
    }
    assertThatThrownBy(() -> roundTrip(usual.decimal("amuont", 9, 2), List.of()))
        .hasMessageContainingAll("amuont", "[amount]");
  }

  private static List<Price> prices(String... amounts) {
    return Arrays.stream(amounts).map(BigDecimal::new).map(Price::new).toList();
  }

  @Test
  public void nanosecondsAreKeptOnRequestAndNeverDropped() throws Exception {
    List<Moment> rows = List.of(new Moment(Instant.ofEpochSecond(-5, 1)));

    assertThat(roundTrip(Parquet.of(Moment.class).nanoseconds(), rows)).isEqualTo(rows);
    assertThatThrownBy(() -> roundTrip(Parquet.of(Moment.class), rows))
        .hasMessageContainingAll("column at", "nanoseconds()");
    assertThatThrownBy(() -> roundTrip(Parquet.of(Moment.class), List.of(new Moment(Instant.MIN))))
        .hasMessageContaining("out of range");
  }

  @Test
  public void whatParquetCannotHoldIsRefusedByName() {
    assertThatThrownBy(() -> Parquet.of(Tree.class)).hasMessageContaining("Tree.children");
    assertThatThrownBy(() -> Parquet.of(Open.class)).hasMessageContaining("Open.anything");
    Lookup nullKey = new Lookup(Collections.singletonMap(null, ""));
    assertThatThrownBy(() -> roundTrip(Parquet.of(Lookup.class), List.of(nullKey)))
        .hasMessageContainingAll("null key", "entries");
    assertThatThrownBy(() -> roundTrip(Parquet.of(Sale.class), List.of(new Sale(1, "\uD800", 1))))
        .hasMessageContainingAll("region", "not Unicode");
  }
}
