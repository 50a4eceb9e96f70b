package io.millrace.dataflow.io;

import static io.millrace.dataflow.io.FileSinkTest.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Dataset;
import io.millrace.dataflow.Flows;
import java.nio.file.Path;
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
}
