package io.millrace.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import org.junit.Rule;
import org.junit.Test;

public class TextExamplesTest {
  @Rule public final Workspace work = new Workspace();

  @Test
  public void wordsAreSeparatedAsByAStringTokenizer() throws IOException {
    String first = work.file("a", " to be\tor  not\r\n\nto\fbe ");
    String second = work.file("b", "naïve,\u00a0be be\n");

    assertThat(work.run(new WordCount(), first, second))
        .containsExactlyInAnyOrder("be\t3", "naïve,\u00a0be\t1", "not\t1", "or\t1", "to\t2");
  }

  @Test
  public void linesAreSortedByTheirBytes() throws IOException {
    work.file("in/a", "b\n😀\n\nB\n");
    work.file("in/b", "\uff21\nb\na\tz\né");

    assertThat(work.run(new Sort(), work.path("in").toString()))
        .containsExactly("", "B", "a\tz", "b", "b", "é", "\uff21", "😀");
  }

  @Test
  public void theTenCommonestDomainsComeInOrder() throws IOException {
    StringBuilder contacts = new StringBuilder("Name;E-Mail\nA; a@Z.example \nB;\nC;c@z.example\n");
    for (int i = 20; i > 9; i--) {
      contacts.append("D;d@").append(i).append(".example\n");
    }

    assertThat(work.run(new Domains(), work.file("contacts", contacts.toString())))
        .hasSize(10)
        .startsWith("z.example\t2", "10.example\t1")
        .endsWith("18.example\t1");
  }

  @Test
  public void textThatIsNoAddressIsReportedWithItsLine() throws IOException {
    String contacts = work.file("contacts", "id,email\n1,a@b.example\n2,a@b\tc\n");

    assertThatThrownBy(() -> work.run(new Domains(), contacts))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("contacts, line 3", "is not one address");
  }

  @Test
  public void aPauseOfMoreThanHalfAnHourEndsASession() throws IOException {
    String log =
        """
        time,page,user
        2024-03-01T11:00:01Z,/c,u1
        2024-03-01T10:00:00Z,/a,u1
        2024-03-01 10:10:00,/a,"u\t2"
        2024-03-01T11:30:00+01:00,/b,u1
        """;

    assertThat(work.run(new Sessions(), work.file("log", log)))
        .containsExactlyInAnyOrder(
            "u1\t2024-03-01T10:00:00Z\t2024-03-01T10:30:00Z\t2",
            "u1\t2024-03-01T11:00:01Z\t2024-03-01T11:00:01Z\t1",
            "\"u\t2\"\t2024-03-01T10:10:00Z\t2024-03-01T10:10:00Z\t1");
  }
}
