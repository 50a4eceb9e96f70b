package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.QuoteMode;
import org.apache.hadoop.conf.Configuration;
import org.junit.Rule;
import org.junit.Test;

public class CsvSplittingTest {
  record Note(int id, String text) {}

  record Texts(String a, String b) {}

  private static final Csv<Note> NOTES = Csv.of(Note.class);

  @Rule public final TextFormatFixture files = new TextFormatFixture();

  private final Random random = new Random(20);

  private String randomText(int length, String... parts) {
    StringBuilder text = new StringBuilder();
    random.ints(length, 0, parts.length).forEach(i -> text.append(parts[i]));
    return text.toString();
  }

  @Test
  public void aQuotedFieldThatResemblesRowsSurvivesEveryCut() throws Exception {
    String inner = "x\r\nid,text\r\n7,\"fake\"\n8,\u20ac\r";
    String text =
        "\ufeffA 5\" title, \"open\r\nid,text\r\n1,\""
            + inner.replace("\"", "\"\"")
            + "\"\r\n2,5\" disk\r\nbad,\"\"\r\n3, \"\n\"";
    String path = files.file(text);
    for (int size = 1; size <= text.length() + 4; size++) {
      List<BadRow> rejected = new ArrayList<>();
      assertThat(new IoFixture().splitEvery(size).rejectingInto(rejected).read(NOTES.from(path)))
          .containsExactly(new Note(1, inner), new Note(2, "5\" disk"), new Note(3, "\n"));
      assertThat(rejected).extracting(BadRow::place).containsExactly("line 9");
    }
  }

  @Test
  public void anUnclosedQuoteFailsWithFileAndOffsetAtEveryCut() throws Exception {
    String path = files.file("id,text\n1,a\n2,\"b\n3,c\n4,d\n");
    for (int size = 1; size < 30; size++) {
      IoFixture io = new IoFixture().splitEvery(size).rejectingInto(new ArrayList<>());
      assertThatThrownBy(() -> io.read(NOTES.from(path)))
          .isInstanceOf(DataflowException.class)
          .hasMessageContainingAll("input.txt, line 3", "byte 12", "never closed");
    }
  }

  @Test
  public void whatAnotherLibraryWritesIsReadInPiecesOfAnySize() throws Exception {
    for (QuoteMode mode : List.of(QuoteMode.MINIMAL, QuoteMode.ALL)) {
      List<Note> notes = new ArrayList<>();
      StringBuilder text = new StringBuilder();
      try (CSVPrinter printer =
          new CSVPrinter(text, CSVFormat.RFC4180.builder().setQuoteMode(mode).build())) {
        printer.printRecord("id", "text");
        for (int id = 0; id < 15_000; id++) {
          int length = 1 + random.nextInt(random.nextInt(10) == 0 ? 100 : 3);
          notes.add(
              new Note(
                  id, randomText(length, "a", "bcdefgh", "\"", ",", "\r", "\n", " ", "\u00e9")));
          printer.printRecord(id, notes.get(id).text());
        }
      }
      String path = files.file(text.toString());
      for (int size : List.of(4999, 150_001, 1 << 30)) {
        assertThat(new IoFixture().splitEvery(size).read(NOTES.from(path))).isEqualTo(notes);
      }
    }
  }

  @Test
  public void evenMalformedTextReadsTheSameHoweverItIsCut() throws Exception {
    Csv<Texts> format = Csv.of(Texts.class).separator(',').noHeader();
    for (int round = 0; round < 60; round++) {
      // Whatever the state, the last lines close any open quote.
      String text =
          randomText(120, "\"", ",", "\n", "\r", " ", "a", "bcdefghijklm", " ".repeat(9))
              + "x\"x\n";
      String path = files.file(text);
      List<BadRow> whole = new ArrayList<>();
      List<BadRow> cut = new ArrayList<>();
      List<Texts> expected = new IoFixture().rejectingInto(whole).read(format.from(path));
      IoFixture io = new IoFixture().splitEvery(5 + random.nextInt(60)).rejectingInto(cut);
      assertThat(io.read(format.from(path))).isEqualTo(expected);
      assertThat(cut).isNotEmpty().isEqualTo(whole);
    }
  }

  @Test
  public void withoutQuotesLaterPiecesGiveOffsets() throws Exception {
    String path = files.file("id,text\r\n1,\"a\r\n2,b\"\r\nx,c\r\n");
    for (int size = 1; size < 12; size++) {
      List<BadRow> rejected = new ArrayList<>();
      IoFixture io = new IoFixture().splitEvery(size).rejectingInto(rejected);
      assertThat(io.read(NOTES.noQuotes().from(path)))
          .containsExactly(new Note(1, "\"a"), new Note(2, "b\""));
      assertThat(rejected).extracting(BadRow::place).containsExactly("byte 21");
    }
  }

  @Test
  public void onlyQuotedFilesOfSeveralPiecesAreSurveyed() throws Exception {
    String path = files.file("id,text\n" + "1,a\n".repeat(23));
    assertThat(surveyed(NOTES.from(path, files.file("id,text\n")), 100)).isEmpty();
    assertThat(surveyed(NOTES.noQuotes().from(path), 25)).isEmpty();
    assertThat(surveyed(NOTES.from(path), 25)).hasSize(3);
  }

  private static List<Split> surveyed(Source<?> source, long splitBytes) throws Exception {
    List<Split> surveyed = new ArrayList<>();
    Configuration conf = new IoFixture().configuration();
    source.split(
        new SourcePlanning() {
          @Override
          public Configuration configuration() {
            return conf;
          }

          @Override
          public long splitBytes(long totalBytes) {
            return splitBytes;
          }

          @Override
          public <S extends Split, R extends Serializable> List<R> survey(
              List<S> splits, Survey<S, R> survey) {
            surveyed.addAll(splits);
            return List.of();
          }
        });
    return surveyed;
  }
}
