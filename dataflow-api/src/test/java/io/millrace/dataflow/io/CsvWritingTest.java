package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;

public class CsvWritingTest {
  record Word(@Nullable String word) {}

  record Texts(@Nullable String a, @Nullable String b) {}

  record Counted(@Nullable String word, @Nullable Long count) {}

  record Mixed(
      boolean flag,
      byte tiny,
      short small,
      char letter,
      int number,
      long big,
      float single,
      double real,
      @Nullable Integer boxed,
      Double boxedReal,
      BigDecimal amount,
      DayOfWeek day,
      LocalDate date,
      LocalDateTime time,
      Instant instant) {}

  private static final String[] PARTS = {
    "a",
    "b",
    "\"",
    ",",
    ";",
    "\t",
    "\r",
    "\n",
    " ",
    "=",
    "-",
    "1",
    "'\u00a0",
    "\ufeff",
    "NULL",
    "sep=",
    "\ud83d\ude00",
    "\ufffd"
  };

  @Rule public final TextFormatFixture files = new TextFormatFixture();

  private final Random random = new Random(3);

  private @Nullable String randomText() {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(4), 0, PARTS.length).forEach(i -> text.append(PARTS[i]));
    return random.nextInt(5) == 0 ? null : text.toString();
  }

  private <T> void assertReadsBack(Csv<T> format, List<T> rows) throws Exception {
    List<Csv<T>> variants =
        List.of(
            format,
            format.noHeader(),
            format.separator('\t').skipLines(2),
            format.separator(' ').trimSpaces(),
            format.separator('-').charset(UTF_16),
            format.nullText("NULL").verbatim(),
            format.decimalComma().datePattern("dd/MM/yy"),
            format.separator(';').datePattern("MMM d, yyyy HH:mm"));
    for (Csv<T> variant : variants) {
      assertThat(files.readBack(variant, rows)).isEqualTo(rows);
    }
  }

  @Test
  public void anyTextAndAnyNullsReadBack() throws Exception {
    List<Word> words = new ArrayList<>(List.of(new Word("\ufeff"), new Word("word")));
    List<Texts> texts = new ArrayList<>(List.of(new Texts("a", "b")));
    List<Counted> counts = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      words.add(new Word(randomText()));
      texts.add(new Texts(randomText(), randomText()));
      counts.add(new Counted(randomText(), random.nextBoolean() ? null : (long) -i));
    }
    assertReadsBack(Csv.of(Word.class), words);
    assertReadsBack(Csv.of(Texts.class), texts);
    assertReadsBack(Csv.of(Counted.class), counts);
    assertReadsBack(Csv.of(Counted.class), List.of());
  }

  @Test
  public void everyKindOfValueReadsBack() throws Exception {
    List<Mixed> rows = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      long bits = random.nextLong() >> random.nextInt(64);
      LocalDate date = LocalDate.ofEpochDay(random.nextInt(40_000));
      rows.add(
          new Mixed(
              bits > 0,
              (byte) bits,
              (short) bits,
              (char) i,
              (int) bits,
              bits,
              bits / 100f,
              Double.longBitsToDouble(bits),
              i % 3 == 0 ? null : (int) bits,
              bits / 1000.0,
              BigDecimal.valueOf(bits, i % 7 - 1),
              date.getDayOfWeek(),
              date,
              date.atTime(i % 24, 0, i % 2),
              Instant.ofEpochMilli(bits >> 10)));
    }
    assertReadsBack(Csv.of(Mixed.class), rows);
  }

  @Test
  public void anotherLibraryReadsVerbatimOutput() throws Exception {
    List<Texts> rows = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      rows.add(new Texts(String.valueOf(randomText()), String.valueOf(randomText())));
    }
    String text = files.written(Csv.of(Texts.class).verbatim().noHeader(), rows);
    List<Texts> read = new ArrayList<>();
    for (CSVRecord row : CSVFormat.RFC4180.parse(new StringReader(text))) {
      read.add(new Texts(row.get(0), row.get(1)));
    }
    assertThat(read).isEqualTo(rows);
  }

  @Test
  public void formulasAreMarkedAsTextButNumbersAreNot() throws Exception {
    List<Counted> rows =
        List.of(
            new Counted("=1+1", -1L),
            new Counted("@a", null),
            new Counted("-5.5", 2L),
            new Counted("", 3L),
            new Counted(null, null));
    assertThat(files.written(Csv.of(Counted.class), rows))
        .isEqualTo("word,count\n'\u00a0=1+1,-1\n'\u00a0@a,\n-5.5,2\n\"\",3\n,\"\"\n");
    assertThat(files.written(Csv.tabSeparated(Counted.class).verbatim(), rows.subList(0, 1)))
        .isEqualTo("word\tcount\n=1+1\t-1\n");
  }

  @Test
  public void otherProgramsApostrophesStay() throws Exception {
    assertThat(files.read(Csv.of(Word.class), "word\n'=1+1\n=2\n'\u00a0x\n"))
        .containsExactly(new Word("'=1+1"), new Word("=2"), new Word("'\u00a0x"));
  }

  @Test
  public void namedColumnsAreWrittenInTheirOrder() throws Exception {
    Csv<Counted> format = Csv.of(Counted.class).columns("count", "unused", "word");
    assertThat(files.written(format, List.of(new Counted("a", 1L)))).isEqualTo("1,,a\n");
  }

  @Test
  public void foldersFillTheComponentThatFilesLack() throws Exception {
    List<Counted> rows =
        List.of(new Counted("007", 1L), new Counted("x/y", null), new Counted(null, 3L));
    Csv<Counted> format = Csv.of(Counted.class);
    for (Csv<Counted> variant :
        List.of(format, format.noHeader(), format.columns("word", "count"))) {
      for (String key : List.of("word", "count")) {
        assertThat(files.readBackByFolder(variant, key, rows))
            .containsExactlyInAnyOrderElementsOf(rows);
      }
    }
  }

  @Test
  public void withoutQuotesANullTextFreesTheEmptyString() throws Exception {
    List<Texts> rows = List.of(new Texts("", null), new Texts("\"", ""), new Texts(null, null));
    assertThat(files.readBack(Csv.of(Texts.class).noQuotes().nullText("\\N"), rows))
        .isEqualTo(rows);
  }

  @Test
  public void aRowThatWouldNotReadBackIsRefused() {
    Csv<Word> words = Csv.of(Word.class);
    assertRefused(words.noQuotes(), "a,b", "without quotes");
    assertRefused(words.noQuotes(), "", "nullText");
    assertRefused(words.noQuotes(), " ", "white space");
    assertRefused(words.verbatim(), null, "nullText");
    assertRefused(words.charset(ISO_8859_1), "\u20ac", "ISO-8859-1");
    assertRefused(words, "\ud83d", "surrogate");
    assertRefused(words, "\u20ac".repeat(6 << 20), "16 MB");
  }

  private void assertRefused(Csv<Word> format, @Nullable String text, String reason) {
    assertThatThrownBy(() -> files.write(format, List.of(new Word(text))))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining(reason);
  }
}
