package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.dataflow.DataflowException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.ObjIntConsumer;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Reads what Parquet's own example writer has written. */
public class ParquetReadingTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private WriterVersion version = WriterVersion.PARQUET_1_0;
  private boolean dictionaries = true;
  private int files;

  record Person(long personId, String fullName, Optional<Double> height) {}

  record Counted(int count) {}

  private Path write(String fields, int rows, ObjIntConsumer<Group> fill) throws Exception {
    MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    Path file = folder.getRoot().toPath().resolve("file" + files++);
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withWriterVersion(version)
            .withDictionaryEncoding(dictionaries)
            .withByteStreamSplitEncoding(!dictionaries && version == WriterVersion.PARQUET_2_0)
            .withPageRowCountLimit(100)
            .withDictionaryPageSize(2000)
            .withRowGroupSize(20_000L)
            .build()) {
      for (int i = 0; i < rows; i++) {
        Group row = new SimpleGroup(schema);
        fill.accept(row, i);
        writer.write(row);
      }
    }
    return file;
  }

  private <T extends Record> List<T> read(Class<T> type, Path path) throws Exception {
    return io.read(Parquet.of(type).from(path.toString()));
  }

  private static Binary hex(String digits) {
    return Binary.fromConstantByteArray(HexFormat.of().parseHex(digits));
  }

  @Test
  public void columnsMatchByNameInEachFileAndAMissingOneIsNull() throws Exception {
    write(
        "required binary FULL_NAME; required int64 other; required int32 person_id;",
        1,
        (row, i) -> row.append("FULL_NAME", "Ada").append("other", 9L).append("person_id", 1));
    write(
        "required int64 PersonID; required float height;",
        1,
        (row, i) -> row.append("PersonID", 2L).append("height", 1.5f));

    assertThat(read(Person.class, folder.getRoot().toPath()))
        .containsExactly(
            new Person(1, "Ada", Optional.empty()), new Person(2, null, Optional.of(1.5)));
  }

  @Test
  public void aSchemaThatCannotGiveTheRecordFailsByName() throws Exception {
    Map.of(
            "optional binary fullName;", "matches Person.personId, and long cannot be null",
            "optional binary other;", "no component of Person",
            "optional int64 person_id; optional int64 PERSON_ID;", "both 'person_id' and",
            "optional int32 personId (DATE);", "column personId holds dates",
            "repeated int64 personId;", "column personId holds lists")
        .forEach(
            (fields, message) ->
                assertThatThrownBy(() -> read(Person.class, write(fields, 1, (row, i) -> {})))
                    .isInstanceOf(DataflowException.class)
                    .hasMessageContainingAll("file" + (files - 1), message));
  }

  record Mixed(Boolean flag, Integer small, Long big, Float single, Double twice, String text) {}

  @Test
  public void everyEncodingAndPageVersionGivesTheSameRows() throws Exception {
    Random random = new Random(3);
    List<Mixed> rows = new ArrayList<>();
    for (int i = 0; i < 2500; i++) {
      int n = i < 400 ? random.nextInt(9) : random.nextInt();
      boolean blank = i / 200 == 3 || random.nextInt(9) == 0;
      rows.add(
          blank
              ? new Mixed(null, null, null, null, null, null)
              : new Mixed(n % 3 == 0, n, (long) n * n, n / 3f, n / 7d, "text " + n));
    }
    for (int choice = 0; choice < 4; choice++) {
      version = choice < 2 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0;
      dictionaries = choice % 2 == 0;
      Path file =
          write(
              "optional boolean flag; optional int32 small; optional int64 big;"
                  + "optional float single; optional double twice; optional binary text (STRING);",
              rows.size(),
              (row, i) -> {
                Mixed m = rows.get(i);
                if (m.flag != null) {
                  row.append("flag", m.flag).append("small", m.small).append("big", m.big);
                  row.append("single", m.single).append("twice", m.twice).append("text", m.text);
                }
              });
      assertThat(read(Mixed.class, file)).isEqualTo(rows);
    }
  }

  record Wide(
      long u32,
      BigInteger u64,
      BigDecimal d32,
      double d64,
      BigDecimal fixed,
      BigDecimal free,
      Instant old,
      LocalDateTime millis,
      LocalTime time,
      UUID id,
      DayOfWeek day,
      float half) {}

  @Test
  public void logicalTypesWidenToWhatTheRecordDeclares() throws Exception {
    Path file =
        write(
            """
            required int32 u32 (INTEGER(32,false)); required int64 u64 (INTEGER(64,false));
            required int32 d32 (DECIMAL(5,2)); required int64 d64 (DECIMAL(12,1));
            required fixed_len_byte_array(3) fixed (DECIMAL(6,1));
            required binary free (DECIMAL(30,0)); required int96 old;
            required int64 millis (TIMESTAMP(MILLIS,true)); required int32 time (TIME(MILLIS,true));
            required fixed_len_byte_array(16) id (UUID); required binary day (ENUM);
            required fixed_len_byte_array(2) half (FLOAT16);
            """,
            1,
            (row, i) ->
                row.append("u32", -1)
                    .append("u64", -1L)
                    .append("d32", -150)
                    .append("d64", 25L)
                    .append("fixed", hex("fffffe"))
                    .append("free", hex("010000000000000000"))
                    .append("old", new NanoTime(2_440_587, 1))
                    .append("millis", -1L)
                    .append("time", 61_001)
                    .append("id", hex("0000000000000001ffffffffffffffff"))
                    .append("day", "FRIDAY")
                    .append("half", hex("00c1")));

    assertThat(read(Wide.class, file))
        .containsExactly(
            new Wide(
                4_294_967_295L,
                new BigInteger("18446744073709551615"),
                new BigDecimal("-1.50"),
                2.5,
                new BigDecimal("-0.2"),
                new BigDecimal("18446744073709551616"),
                Instant.parse("1969-12-31T00:00:00.000000001Z"),
                LocalDateTime.parse("1969-12-31T23:59:59.999"),
                LocalTime.parse("00:01:01.001"),
                new UUID(1, -1),
                DayOfWeek.FRIDAY,
                -2.5f));
  }

  record Legacy(
      List<Integer> bare,
      List<Integer> flat,
      List<Counted> avro,
      List<Counted> thrift,
      Map<String, Integer> hive) {}

  @Test
  public void listsAndMapsOfOlderWritersAreRead() throws Exception {
    Path file =
        write(
            """
            repeated int32 bare;
            optional group flat (LIST) { repeated int32 element; }
            optional group avro (LIST) { repeated group array { required int32 count; } }
            optional group thrift (LIST) { repeated group thrift_tuple { required int32 count; } }
            optional group hive (MAP_KEY_VALUE) {
              repeated group map { required binary k; optional int32 v; } }
            """,
            2,
            (row, i) -> {
              if (i == 1) {
                row.append("bare", 1).append("bare", 2).addGroup("flat").append("element", 3);
                row.addGroup("avro").addGroup("array").append("count", 4);
                row.addGroup("thrift").addGroup("thrift_tuple").append("count", 5);
                row.addGroup("hive").addGroup("map").append("k", "a").append("v", 6);
              }
            });

    assertThat(read(Legacy.class, file))
        .containsExactly(
            new Legacy(List.of(), null, null, null, null),
            new Legacy(
                List.of(1, 2),
                List.of(3),
                List.of(new Counted(4)),
                List.of(new Counted(5)),
                Map.of("a", 6)));
  }

  record Strict(int count, List<Byte> parts, double ratio, String text) {
    Strict {
      if (count == 13) {
        throw new IllegalArgumentException("unlucky");
      }
    }
  }

  @Test
  public void valuesThatDoNotFitMakeBadRowsAndSpareTheOthers() throws Exception {
    Path file =
        write(
            "optional int64 count; repeated int32 parts; required int64 ratio; required binary text;",
            8,
            (row, i) -> {
              if (i != 1) {
                row.append("count", i == 2 ? 1L << 31 : i == 6 ? 13L : (long) i);
              }
              row.append("parts", i).append("parts", i == 3 ? 128 : 0).append("parts", 1);
              row.append("ratio", i == 4 ? (1L << 53) + 1 : 1L)
                  .append("text", hex(i == 5 ? "e9" : ""));
            });
    List<BadRow> bad = new ArrayList<>();
    io.rejectingInto(bad);

    assertThat(read(Strict.class, file))
        .containsExactly(
            new Strict(0, List.of((byte) 0, (byte) 0, (byte) 1), 1, ""),
            new Strict(7, List.of((byte) 7, (byte) 0, (byte) 1), 1, ""));
    assertThat(bad)
        .allMatch(row -> row.file().equals(file.toString()))
        .extracting(BadRow::place, BadRow::column, BadRow::value)
        .containsExactly(
            tuple("row 2", "count", null),
            tuple("row 3", "count", "2147483648"),
            tuple("row 4", "parts", "128"),
            tuple("row 5", "ratio", "9007199254740993"),
            tuple("row 6", "text", "0xe9"),
            tuple("row 7", null, null));
  }

  @Test
  public void aForeignOrTruncatedFileFailsByName() throws Exception {
    Path file = write("required int32 count;", 10, (row, i) -> row.append("count", i));
    byte[] whole = Files.readAllBytes(file);
    for (var content :
        Map.of(
                "is truncated", Arrays.copyOf(whole, whole.length - 1),
                "is not a Parquet file", "count\n1\n2\n3\n4\n5\n".getBytes(ISO_8859_1),
                "has only 0 bytes", new byte[0])
            .entrySet()) {
      Files.write(file, content.getValue());
      assertThatThrownBy(() -> read(Counted.class, file))
          .isInstanceOf(DataflowException.class)
          .hasMessageContainingAll(file.toString(), content.getKey());
    }
  }

  @Test
  public void damageIsReportedInAColumnThatIsReadAndUnseenInAnother() throws Exception {
    Path file =
        write(
            "required int32 count; required binary fullName; required int64 personId;",
            1,
            (row, i) -> row.append("count", 1).append("fullName", "Ada").append("personId", 1L));
    String content = Files.readString(file, ISO_8859_1);
    Files.writeString(file, content.replace("Ada", "Eve"), ISO_8859_1);

    assertThat(read(Counted.class, file)).containsExactly(new Counted(1));
    assertThatThrownBy(() -> read(Person.class, file))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(file.toString(), "fullName", "checksum");
  }

  @Test
  public void aChangedByteAnywhereFailsByNameOrChangesNoValue() throws Exception {
    Path file = write("required int32 count;", 30, (row, i) -> row.append("count", i % 3));
    List<Counted> rows = read(Counted.class, file);
    byte[] whole = Files.readAllBytes(file);
    for (int i = 0; i < whole.length; i++) {
      byte[] changed = whole.clone();
      changed[i] ^= 0x16;
      Files.write(file, changed);
      try {
        assertThat(read(Counted.class, file)).as("byte %d", i).isEqualTo(rows);
      } catch (DataflowException e) {
        assertThat(e).hasMessageContaining(file.toString());
      }
    }
  }
}
