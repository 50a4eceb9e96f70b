package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.dataflow.Dataflow;
import io.millrace.dataflow.Flows;
import io.millrace.dataflow.Rejects;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

public class CsvJobTest {
  record Note(int id, String text) {}

  @Rule public final Flows flows = new Flows();

  @Test
  public void aFileThatIsCutInsideQuotesIsConvertedAndItsBadRowSetAside() throws Exception {
    String resemblesRows = "7,x\n".repeat(100_000);
    String in =
        flows.file("in.csv", List.of("id,text", "1,\"" + resemblesRows + "\"", "=x,a", "2,b"));
    Dataflow flow = flows.open();
    Rejects rejects = Rejects.to(Csv.of(BadRow.class).to(flows.path("bad")));
    JsonLines<Note> json = JsonLines.of(Note.class);

    flow.read(Csv.of(Note.class).from(in), rejects).write(json.to(flows.path("out")));

    assertThat(flows.parts("out")).hasSize(2);
    assertThat(flow.read(json.from(flows.path("out"))).collect())
        .containsExactly(new Note(1, resemblesRows), new Note(2, "b"));
    assertThat(flow.read(Csv.of(BadRow.class).from(flows.path("bad"))).collect())
        .extracting(BadRow::place, BadRow::column, BadRow::value)
        .containsExactly(tuple("line 100003", "id", "=x"));
  }
}
