package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.Pair;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.Rule;
import org.junit.Test;

public class JsonLinesTest {
  record Item(int id, @Nullable String itemName, @Nullable List<Item> parts) {}

  record Everything(
      char letter,
      byte tiny,
      long big,
      float single,
      List<Double> reals,
      BigDecimal amount,
      Optional<LocalDate> date,
      Set<DayOfWeek> days,
      Map<Integer, List<String>> lists,
      Pair<String, Item> pair,
      Map<String, Object> loose) {}

  @SuppressWarnings("ArrayRecordComponent") // Arrays are what is tested.
  record WithArrays(int[][] grid, byte[] bytes, Item[] items) {}

  private static final JsonLines<Item> ITEMS = JsonLines.of(Item.class);

  @Rule public final TextFormatFixture files = new TextFormatFixture();

  private static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  @Test
  public void nestedValuesReadBack() throws Exception {
    Item item = new Item(1, "a\n\"\u2028\ud83d\ude00\ud83d", List.of(new Item(2, "", null)));
    List<Everything> rows = new ArrayList<>();
    for (Optional<LocalDate> date :
        List.of(Optional.of(LocalDate.EPOCH), Optional.<LocalDate>empty())) {
      rows.add(
          new Everything(
              ' ',
              Byte.MIN_VALUE,
              Long.MIN_VALUE,
              1.234f,
              Arrays.asList(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, 1e-300, null),
              new BigDecimal("1.500"),
              date,
              Set.of(DayOfWeek.MONDAY),
              Map.of(-1, List.of()),
              new Pair<>("k", item),
              Map.of("\ud83d\ude00", List.of(1L, 2.0, true, "x", Map.of()))));
    }
    JsonLines<Everything> format = JsonLines.of(Everything.class);
    assertThat(files.readBack(format, rows)).isEqualTo(rows);
    assertThat(
            files.readBack(format.charset(ISO_8859_1).decimalComma().datePattern("d/M/yyyy"), rows))
        .isEqualTo(rows);
    assertThat(files.readBack(format, List.of())).isEmpty();
  }

  @Test
  public void arraysReadBack() throws Exception {
    WithArrays row =
        new WithArrays(
            new int[][] {{1}, {}}, new byte[] {-1}, new Item[] {new Item(1, null, null)});
    assertThat(files.readBack(JsonLines.of(WithArrays.class), List.of(row)).get(0))
        .usingRecursiveComparison()
        .isEqualTo(row);
  }

  @Test
  public void eachRowIsOneCompactLine() throws Exception {
    Item item = new Item(1, null, List.of());
    assertThat(files.written(ITEMS, List.of(item, item)))
        .isEqualTo(json("{'id':1,'itemName':null,'parts':[]}\n").repeat(2));
  }

  @Test
  public void untidyFilesReadTheSameAtEveryCut() throws Exception {
    String path =
        files.file(
            json("\ufeff\r\n{'Item Name':'\u00e9','x':{'id':[9]},'ID':1.0}\r\n \n {'id':'2'} "));
    for (int size = 1; size < 70; size++) {
      assertThat(new IoFixture().splitEvery(size).read(ITEMS.from(path)))
          .containsExactly(new Item(1, "\u00e9", null), new Item(2, null, null));
    }
  }

  @Test
  public void foldersFillMissingKeys() throws Exception {
    List<Item> rows = List.of(new Item(1, "007", null), new Item(2, null, null));
    for (String key : List.of("id", "itemName")) {
      assertThat(files.readBackByFolder(ITEMS, key, rows))
          .containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  @Test
  public void aBadRowSaysWhy() throws Exception {
    assertBad("{}", "id", "no value");
    assertBad("{'id':1.5}", "id", "not a whole number");
    assertBad("{'id':1,'parts':[{'id':2},{'id':3000000000}]}", "parts[1].id", "does not fit");
    assertBad("{'id':1,'parts':7}", "parts", "expected an array");
    assertBad("{'id':1,'itemName':{}}", "itemName", "found an object");
    assertBad("{'id':1,'ID':2}", "id", "two keys");
    assertBad("{'id':1,'x':1,'x':2}", null, "Duplicate");
    assertBad("{'id':1} x", null, "text follows");
    assertBad("{'id':1}{'id':2}", null, "text follows");
    assertBad("{'id':1", null, "ends inside");
    assertBad("null", null, "no object");
    assertBad("{'id':1,'x':" + "[".repeat(200) + "]".repeat(200) + "}", null, "200 levels");
  }

  private void assertBad(String line, @Nullable String column, String reason) throws Exception {
    List<BadRow> rejected = files.rejects(ITEMS, json("{'id':0}\n" + line + "\n{'id':0}"));
    assertThat(rejected).hasSize(1);
    assertThat(rejected.get(0).place()).isEqualTo("line 2");
    assertThat(rejected.get(0).column()).isEqualTo(column);
    assertThat(rejected.get(0).reason()).contains(reason);
  }

  @Test
  public void otherKindsOfJsonFileAreNamed() {
    assertThatThrownBy(() -> files.rejects(ITEMS, json("\n[{'id':1}]")))
        .hasMessageContaining("input.txt holds a JSON array");
    assertThatThrownBy(() -> files.rejects(ITEMS, json("{\n  'id': 1\n}")))
        .hasMessageContaining("input.txt holds pretty-printed JSON");
  }

  @Test
  public void whatWouldNotReadBackIsRefused() {
    record Task(List<Runnable> steps) {}
    record Loose(Object value) {}
    assertThatThrownBy(() -> JsonLines.of(Task.class)).hasMessageContaining("Task.steps");
    assertThatThrownBy(() -> files.write(JsonLines.of(Loose.class), List.of(new Loose(1))))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("value: this Integer");
    List<Item> cycle = new ArrayList<>();
    cycle.add(new Item(1, null, cycle));
    assertThatThrownBy(() -> files.write(ITEMS, cycle)).hasMessageContaining("200 levels");
  }

  @Test
  public void anObjectWithoutAnyMatchingKeyIsABadRow() throws Exception {
    record User(@Nullable String userName) {}
    JsonLines<User> users = JsonLines.of(User.class);

    assertThat(files.rejects(users, json("{'a':1,'b':{'userName':'x'}}")))
        .extracting(BadRow::reason)
        .containsExactly("no component of User [userName] matches one of the keys [a, b]");
    assertThat(files.read(users, json("{}\n{'a':1,'user_name':null}")))
        .containsExactly(new User(null), new User(null));
    assertBad("{'x':0,'id':1,'parts':[{'y':2}]}", "parts[0]", "one of the keys [y]");
  }

  @Test
  public void noKeyNeedsToMatchIfFoldersFillTheRecord() throws Exception {
    record Id(int id) {}
    String out = files.newFolder().toString();
    new IoFixture().write(ITEMS.to(out).partitionBy("id"), List.of(new Item(7, "a", null)));

    assertThat(new IoFixture().read(JsonLines.of(Id.class).from(out))).containsExactly(new Id(7));
  }
}
