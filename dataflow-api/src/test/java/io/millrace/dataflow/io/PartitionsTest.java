package io.millrace.dataflow.io;

import static io.millrace.dataflow.io.FileSinkTest.tree;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.io.VisitFormat.Visit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class PartitionsTest {
  private static final VisitFormat VISITS = new VisitFormat();

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private Path root;
  private Path out;
  private FileSink<Visit> sink;
  private FileSource<Visit> source;

  @Before
  public void name() throws IOException {
    root = folder.newFolder().toPath();
    out = root.resolve("out");
    sink = VISITS.to(out.toString());
    source = VISITS.from(out.toString());
  }

  private void put(String file, String text) throws IOException {
    Files.createDirectories(out.resolve(file).getParent());
    Files.writeString(out.resolve(file), text);
  }

  @Test
  public void awkwardValuesAreEscapedAsHiveDoesAndReadBack() throws Exception {
    List<Visit> rows = new ArrayList<>();
    for (String city :
        Arrays.asList(
            null,
            "",
            "x/y",
            "007",
            "..",
            " a b ",
            "%41",
            "k=v:*?[\\\n\0",
            "__HIVE_DEFAULT_PARTITION__")) {
      rows.add(new Visit(rows.size(), city, null));
    }
    io.write(sink.partitionBy("city"), rows);

    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder(
            "_SUCCESS",
            "city=__HIVE_DEFAULT_PARTITION__",
            "city=",
            "city=x%2Fy",
            "city=007",
            "city=..",
            "city= a b ",
            "city=%2541",
            "city=k%3Dv%3A%2A%3F%5B%5C%0A%00",
            "city=%5F_HIVE_DEFAULT_PARTITION__");
    assertThat(io.read(source)).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  public void readsOtherToolsEscapesAndAPartitionOnItsOwn() throws Exception {
    put("city=Z%C3%BCrich/day=100%/f", "1");
    assertThat(io.read(VISITS.from(out + "/city=Z%C3%BCrich/day=100%")))
        .containsExactly(new Visit(1, "Zürich", "100%"));
  }

  @Test
  public void writesOneFileForEachOfManyFoldersWithFewOpenAtOnce() throws Exception {
    SandboxFileSystem fs = SandboxFileSystem.install(io.configuration(), root.toFile());
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    fs.inject(
        call -> {
          int change = call.startsWith("create") ? 1 : call.startsWith("close") ? -1 : 0;
          most.accumulateAndGet(open.addAndGet(change), Math::max);
        });
    Random random = new Random(17);
    List<Visit> rows = new ArrayList<>();
    for (int id = 0; id < 20_000; id++) {
      rows.add(new Visit(id, "c" + random.nextInt(1100), null));
    }
    // The sort of the rows spills many times over.
    io.withMemory(64 << 10).write(VISITS.to("/out").partitionBy("city"), rows);

    assertThat(most.get()).isBetween(1, 8);
    assertThat(tree(out).stream().filter(name -> name.endsWith(".ids"))).hasSize(1100);
    rows.sort(comparing(row -> Objects.requireNonNull(row.city())));
    assertThat(io.read(VISITS.from("/out"))).isEqualTo(rows);
  }

  @Test
  public void whereNeverListsTheFoldersThatItRulesOut() throws Exception {
    Visit wanted = new Visit(2, "b", null);
    io.write(
        sink.partitionBy("city", "day"),
        List.of(new Visit(1, "a", null), wanted, new Visit(3, "b", "mon")));
    List<String> listed = new ArrayList<>();
    SandboxFileSystem.install(io.configuration(), root.toFile()).onListing(listed::add);

    assertThat(
            io.read(VISITS.from("/out").where("city", "b"::equals).where("day", Objects::isNull)))
        .containsExactly(wanted);
    assertThat(listed)
        .containsExactly("/out", "/out/city=b", "/out/city=b/day=__HIVE_DEFAULT_PARTITION__");
    assertThat(io.read(VISITS.from("/out").where("city", c -> false).where("day", d -> true)))
        .isEmpty();
    assertThat(io.read(VISITS.from("/out/*/*/part*").where("city", "a"::equals))).hasSize(1);
  }

  @Test
  public void whereExplainsAnUnknownKeyAndAFailingTest() throws Exception {
    put("city=Oslo/f", "1");
    assertThatThrownBy(() -> io.read(source.where("town", town -> town.isEmpty())))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("town=VALUE", "[city]");
    assertThatThrownBy(() -> io.read(source.where("city", city -> Integer.parseInt(city) > 0)))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("city=Oslo", "NumberFormatException");
  }

  @Test
  public void noRowsReadBackAsNoRows() throws Exception {
    io.write(sink.partitionBy("city"), List.of());
    assertThat(tree(out)).containsExactly("_SUCCESS");
    assertThat(io.read(source.where("city", city -> true))).isEmpty();
  }

  @Test
  public void overwritesOnlyTheLeavesThatGetRowsHoweverTheyWereEscaped() throws Exception {
    put("city=a%20b/day=1/old", "1");
    put("city=a%20b/day=2/old", "2");
    put("city=c/day=1/old", "3");
    put("city=c/day=2/old", "4");
    List<Visit> fresh =
        List.of(new Visit(5, "a b", "1"), new Visit(6, "c", "2"), new Visit(7, "d", "1"));

    io.write(sink.partitionBy("city", "day").overwritePartitions(), fresh);

    assertThat(io.read(source)).extracting(Visit::id).containsExactlyInAnyOrder(2, 3, 5, 6, 7);
    assertThat(tree(root)).noneMatch(name -> name.contains(".millrace")).contains("out/_SUCCESS");
  }

  @Test
  public void refusesToMixLayouts() throws Exception {
    put("city=a/old", "1");
    List<Visit> rows = List.of(new Visit(2, "a", "1"));
    assertThatThrownBy(() -> io.write(sink.partitionBy("day").overwritePartitions(), rows))
        .hasMessageContaining("it holds city=a, so it is not partitioned by day");
    assertThatThrownBy(() -> io.write(sink.partitionBy("city", "day").overwritePartitions(), rows))
        .hasMessageContaining("it holds city=a/old");
    assertThat(tree(out)).containsExactly("city=a", "city=a/old");
  }

  @Test
  public void refusesFewerOrMoreKeysThanTheTableHasBeforeAnythingRuns() throws Exception {
    put("city=a/.hidden", "");
    put("city=b/day=1/old", "1");
    assertRefused(
        sink.partitionBy("city").overwritePartitions(),
        "it holds city=b/day=1, so it is partitioned by more than city");
    assertRefused(
        sink.partitionBy("city", "id").overwritePartitions(), "not partitioned by city, id");
  }

  @Test
  public void neverReplacesAPartitionThatIsDividedFurther() throws Exception {
    put("city=a/old", "1");
    put("city=b/day=1/old", "2");
    List<String> before = tree(out);
    List<Visit> rows = List.of(new Visit(3, "b", "2"));

    assertThatThrownBy(() -> io.write(sink.partitionBy("city").overwritePartitions(), rows))
        .hasMessageContaining("it holds city=b/day=1");
    assertThat(tree(out)).isEqualTo(before);
  }

  @Test
  public void refusesAnotherFormatButNotAnotherCompression() throws Exception {
    record Stay(int id, String city) {}
    put("city=a/part-0.c000.json.gz", "");
    String table = out.toString();
    for (FileFormat<Stay> other : List.of(Csv.of(Stay.class), Parquet.of(Stay.class))) {
      assertRefused(
          other.to(table).partitionBy("city").overwritePartitions(),
          "city=a/part-0.c000.json.gz, which is not in this write's format");
    }

    JsonLines<Stay> json = JsonLines.of(Stay.class);
    io.write(json.to(table).partitionBy("city").overwritePartitions(), List.of(new Stay(1, "a")));
    assertThat(io.read(json.from(table))).containsExactly(new Stay(1, "a"));
  }

  @Test
  public void refusesPartitionsThatCannotWork() {
    assertRefused(sink.partitionBy("town"), "no component town, only [id, city, day]");
    assertRefused(sink.partitionBy("city", "city"), "named twice");
    assertRefused(sink.partitionBy("id", "city", "day"), "no component would be left");
    assertRefused(sink.overwritePartitions(), "without partitionBy");
    assertRefused(Lines.utf8().to(out.toString()).partitionBy("length"), "only records");
    assertThatThrownBy(
            () -> io.write(sink.partitionBy("city"), List.of(new Visit(1, "/".repeat(90), null))))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("at most 255 bytes");
  }

  private void assertRefused(Sink<?> refused, String reason) {
    assertThatThrownBy(() -> refused.plan(io.configuration(), "id"))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining(reason);
  }
}
