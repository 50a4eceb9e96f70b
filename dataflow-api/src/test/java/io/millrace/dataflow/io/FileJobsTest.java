package io.millrace.dataflow.io;

import static io.millrace.dataflow.io.FileSinkTest.tree;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Flows;
import io.millrace.dataflow.Rejects;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.Rule;
import org.junit.Test;

/** Sources and sinks of files in whole jobs. */
public class FileJobsTest {
  record Sale(long id, int shop) {}

  @Rule public final Flows flows = new Flows();

  @Test
  public void overwritesItsOwnInputUnlessItFails() throws Exception {
    Dataflow flow = flows.open();
    String data = flows.path("data");
    FileSink<String> again = Lines.utf8().to(data).overwrite();
    flow.of("a", "b").writeLines(data);
    flow.readLines(data).map(line -> line + "!").write(again);
    List<String> files = tree(Path.of(data));

    assertThatThrownBy(() -> flow.readLines(data).map(line -> line + "\n").write(again))
        .hasMessageContaining("line break");

    assertThat(flow.readLines(data).collect()).containsExactly("a!", "b!");
    assertThat(tree(Path.of(data))).isEqualTo(files);
  }

  @Test
  public void writesAThousandPartitionsAndReadsThemBack() {
    Dataflow flow = flows.open();
    String out = flows.path("sales");
    Dataset<Sale> sales = flow.range(0, 3000).map(id -> new Sale(id, (int) (id % 1000)));
    sales.write(Csv.of(Sale.class).to(out).partitionBy("shop"));

    FileSource<Sale> source = Csv.of(Sale.class).from(out);
    assertThat(flow.read(source).collect().stream().map(Sale::id).sorted())
        .isEqualTo(LongStream.range(0, 3000).boxed().toList());
    assertThat(flow.read(source.where("shop", "7"::equals)).collect())
        .containsExactly(new Sale(7, 7), new Sale(1007, 7), new Sale(2007, 7));
  }

  @Test
  public void leavesAHeaderForAnInputWithoutFiles() throws Exception {
    Dataflow flow = flows.open();
    String out = flows.path("out");
    flow.read(Csv.of(Sale.class).from(flows.newFolder().toString()))
        .write(Csv.of(Sale.class).to(out));
    assertThat(Path.of(out, "part-00000.csv")).hasContent("id,shop");
  }

  @Test
  public void rejectsOfAnEarlierRunAreReplacedOnlyOnRequest() throws Exception {
    Dataflow flow = flows.open();
    FileSource<Sale> source = Csv.of(Sale.class).from(flows.file("in", List.of("id,shop", "x,1")));
    flows.file("bad/part-old", List.of("old"));
    Rejects replacing = Rejects.to(JsonLines.of(BadRow.class).to(flows.path("bad")).overwrite());

    assertThatThrownBy(() -> flow.read(source, Rejects.to(flows.path("bad"))).count())
        .hasMessageContaining("Rejects.to(sink.overwrite())");
    assertThat(flow.read(source, replacing).count()).isZero();
    assertThat(flows.lines("bad")).singleElement().asString().contains("x,1");
  }

  @Test
  public void aFileThatCannotBeReadIsNamedOnceWithWhatToDo() throws Exception {
    Dataflow flow = flows.open();
    Csv<Sale> csv = Csv.of(Sale.class);
    flow.of(new Sale(1, 1)).coalesce(1).write(Parquet.of(Sale.class).to(flows.path("table")));
    Path wide = Files.writeString(Path.of(flows.path("wide")), "id,shop", UTF_16);

    assertUnreadable(flow, csv, flows.file("other", List.of("a,b")), "no column for");
    assertUnreadable(
        flow, csv, flows.file("open", List.of("id,shop", "1,1", "\"2", "3")), "never closed");
    assertUnreadable(
        flow, csv, flows.file("stray", List.of("id,shop,x", "1,1,\"a\"b")), "column 3,");
    assertUnreadable(flow, csv, wide.toString(), "charset(...)");
    assertUnreadable(flow, csv, flows.parts("table").get(0).toString(), "Parquet.of(...)");
    assertUnreadable(flow, JsonLines.of(Sale.class), flows.file("array", List.of("[]")), "jq -c");
  }

  @Test
  public void everyFormatPointsFromATimestampToAnInstant() {
    record Event(Timestamp at) {}

    assertThatThrownBy(() -> Csv.of(Event.class)).hasMessageContaining("use an Instant");
    assertThatThrownBy(() -> JsonLines.of(Event.class)).hasMessageContaining("use an Instant");
    assertThatThrownBy(() -> Parquet.of(Event.class).from("in"))
        .hasMessageContaining("use an Instant");
  }

  private static void assertUnreadable(
      Dataflow flow, FileFormat<Sale> format, String file, String advice) {
    assertThatThrownBy(() -> flow.read(format.from(file)).count())
        .message()
        .startsWith(file)
        .doesNotContain(": " + file)
        .contains(advice);
  }
}
