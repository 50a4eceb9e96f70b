package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.dataflow.DataflowException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;

public class CsvReadingTest {
  record Sale(int id, String customerName, double price) {
    Sale {
      if (id < 0) {
        throw new IllegalArgumentException("negative id");
      }
    }
  }

  record Names(@Nullable String first, @Nullable String last) {}

  private static final Csv<Sale> SALES = Csv.of(Sale.class);
  private static final String HEADER = "id,customerName,price\n";
  private static final List<Sale> CLEAN =
      List.of(new Sale(1, "Zo\u00eb", 2.5), new Sale(2, "Bo", 30));
  private static final String ROWS = "1,Zo\u00eb,2.5\n2,Bo,30\n";
  private static final String TEXT = HEADER + ROWS;

  @Rule public final TextFormatFixture files = new TextFormatFixture();

  private void assertFails(Csv<?> format, String text, String... parts) {
    assertThatThrownBy(() -> files.rejects(format, text))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("input.txt")
        .hasMessageContainingAll(parts);
  }

  @Test
  public void filesAsPeopleSaveThemGiveTheCleanResult() throws Exception {
    List<String> texts =
        List.of(
            TEXT.strip(),
            "\ufeff" + TEXT.replace("\n", "\r\n"),
            TEXT.replace('\n', '\r'),
            TEXT.replace(',', '\t'),
            TEXT.replace(',', '|'),
            TEXT.replace(',', ';').replace('.', ','),
            "sep=~\r\n" + TEXT.replace(',', '~'),
            TEXT.replace(",", ", "),
            TEXT.replace("\n", ",\n"),
            HEADER + ROWS.replace("\n", ",\n"),
            "\n \n" + TEXT.replace("\n", "\n\n,,\n \t\n\"\",\"\",\"\"\n"),
            "\"Sales; March,,\nExported,2024-03-01,by hand\n,,\n" + TEXT,
            HEADER + "1,Zo\u00eb,2.5\n" + HEADER + "2,Bo,30\n",
            "PRICE,\"a\nnote\",Customer Name,Id\n\"2.5\",\"x,y\", \"Zo\u00eb\" ,1\n 30 ,5\" disk,Bo,2\n");
    List<String> paths = new ArrayList<>();
    List<Sale> all = new ArrayList<>();
    for (String text : texts) {
      assertThat(files.read(SALES, text)).as(text).isEqualTo(CLEAN);
      paths.add(files.file(text));
      all.addAll(CLEAN);
    }
    assertThat(new IoFixture().splitEvery(7).read(SALES.from(paths.toArray(String[]::new))))
        .isEqualTo(all);
  }

  @Test
  public void aFileWithoutRowsIsEmpty() throws Exception {
    for (String text : List.of("", "\ufeff", "\n \r\n", HEADER, HEADER.strip())) {
      assertThat(files.read(SALES, text)).isEmpty();
    }
  }

  @Test
  public void aWrongHeaderListsWhatWasFound() {
    assertFails(
        SALES,
        "Title\nid;client;price\n1;a;2\n",
        "[customerName]",
        "[id, client, price]",
        "line 2");
    assertFails(SALES, "id,ID,customerName,price\n", "more than one column for [id]");
    assertFails(SALES, ROWS, "noHeader()");
    assertFails(SALES, ROWS + TEXT, "line 1 looks like a row", "skipLines(2)");
    assertFails(SALES.columns("id", "price"), ROWS, "no column for [customerName]");
  }

  @Test
  public void withoutAHeaderColumnsGoByPositionOrByTheGivenNames() throws Exception {
    assertThat(files.read(SALES.noHeader(), ROWS)).isEqualTo(CLEAN);
    assertThat(files.read(SALES.noHeader(), "\n" + ROWS.replace(',', ';'))).isEqualTo(CLEAN);
    assertThat(files.read(SALES.noHeader().skipLines(1), "a,\"b\n" + ROWS)).isEqualTo(CLEAN);
    Csv<Sale> table = SALES.separator('|').noQuotes().columns("price", "x", "id", "customer_name");
    assertThat(files.read(table, "2.5|\"|1|Zo\u00eb|\n30||2|Bo|\n")).isEqualTo(CLEAN);
  }

  @Test
  public void aBadRowNamesItsLineColumnAndValue() throws Exception {
    String text =
        HEADER
            + "1,\"a\r\nb\",x\n2,b\n3,Lee, Bo,\n,c,1\n4,\"d\"e,1\n-5,f,1\n3000000000,g,1\n6,h,1\n";
    List<BadRow> rejected = files.rejects(SALES, text);
    assertThat(rejected)
        .extracting(BadRow::place, BadRow::column, BadRow::value)
        .containsExactly(
            tuple("line 2", "price", "x"),
            tuple("line 4", null, null),
            tuple("line 5", null, null),
            tuple("line 6", "id", ""),
            tuple("line 7", "customerName", "\"d\"e"),
            tuple("line 8", null, null),
            tuple("line 9", "id", "3000000000"));
    assertThat(rejected.get(1).reason())
        .isEqualTo("expected 3 fields separated by ',' but found 2");
    assertThat(rejected.get(1).row()).isEqualTo("2,b");
    assertThat(rejected.get(5).reason()).contains("negative id");
  }

  @Test
  public void aSemicolonFileLeavesTheDecimalMarkInDoubt() throws Exception {
    String text = "id;customerName;price\n1;a;1.234\n";
    assertThat(files.rejects(SALES, text).get(0).reason()).contains("decimalComma()");
    assertThat(files.read(SALES.decimalComma(), text)).containsExactly(new Sale(1, "a", 1234));
    assertThat(files.read(SALES.decimalPoint(), text)).containsExactly(new Sale(1, "a", 1.234));
  }

  @Test
  public void aRepeatedHeaderThatCouldBeDataIsABadRow() throws Exception {
    assertThat(files.rejects(Csv.of(Names.class), "first,last\na,b\nfirst,last\n\ufefffirst,last"))
        .extracting(BadRow::place)
        .containsExactly("line 3", "line 4");
  }

  @Test
  public void emptyIsNullButEmptyQuotesAreAString() throws Exception {
    Csv<Names> names = Csv.of(Names.class).nullText("NULL");
    assertThat(files.read(names, "first,last\n,\"\"\nNULL,\"NULL\"\n a ,b\n"))
        .containsExactly(new Names(null, ""), new Names(null, "NULL"), new Names(" a ", "b"));
    assertThat(files.read(names.trimSpaces(), "first,last\n a ,\" b\"\n"))
        .containsExactly(new Names("a", " b"));
  }

  @Test
  public void aNullTextMayLookLikeANumber() throws Exception {
    record Reading(Optional<Integer> level, LocalDate day) {}
    Csv<Reading> format = Csv.of(Reading.class).nullText("-1").datePattern("M/d/yyyy");
    assertThat(files.read(format, "level,day\n-1,3/1/2024\n-2,3/1/2024\n"))
        .containsExactly(
            new Reading(Optional.empty(), LocalDate.of(2024, 3, 1)),
            new Reading(Optional.of(-2), LocalDate.of(2024, 3, 1)));
  }

  @Test
  public void anotherCharsetMustBeNamed() throws Exception {
    String latin = files.file(TEXT.getBytes(ISO_8859_1));
    String wide = files.file(TEXT.getBytes(UTF_16));
    IoFixture io = new IoFixture().splitEvery(5);
    assertThatThrownBy(() -> io.read(SALES.from(latin)))
        .hasMessageContainingAll("line 2", "charset");
    assertThat(io.read(SALES.charset(ISO_8859_1).from(latin))).isEqualTo(CLEAN);
    assertThat(io.read(SALES.charset(UTF_16).from(wide))).isEqualTo(CLEAN);
  }

  @Test
  public void anOverlongRowFailsWithTheLimit() {
    assertFails(SALES, TEXT + "3,\"" + "x".repeat(16 << 20) + "\",1\n", "line 4", "16 MB");
  }

  @Test
  public void aComponentThatNoFieldCanHoldIsRefusedAtOnce() {
    record Tagged(List<String> tags) {}
    assertThatThrownBy(() -> Csv.of(Tagged.class)).hasMessageContaining("Tagged.tags");
  }
}
