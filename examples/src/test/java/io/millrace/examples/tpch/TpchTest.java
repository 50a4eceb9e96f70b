package io.millrace.examples.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.millrace.examples.Workspace;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
import org.junit.runners.Parameterized.Parameters;

/** Against the answers at scale 0.01 that come with the generator. */
@RunWith(Parameterized.class)
public class TpchTest {
  @ClassRule public static final Workspace WORK = new Workspace();

  /** The reference rounds the first query's means to two places. */
  private static final Set<Integer> MEANS = Set.of(6, 7, 8);

  private final int query;

  public TpchTest(int query) {
    this.query = query;
  }

  @Parameters(name = "query {0}")
  public static List<Integer> queries() {
    return List.of(1, 3, 5, 6, 13, 18, 21);
  }

  @BeforeClass
  public static void generateTables() throws IOException {
    for (String table : List.of("lineitem", "orders", "customer", "supplier", "nation", "region")) {
      StringBuilder text = new StringBuilder();
      for (TpchEntity row : TpchTable.getTable(table).createGenerator(0.01, 1, 1)) {
        text.append(row.toLine()).append('\n');
      }
      WORK.file("tables/" + table + ".tbl", text.toString());
    }
  }

  @Test
  public void givesTheReferenceAnswerInOrder() throws IOException {
    String resource = "io/trino/tpch/queries/q" + query + ".result";
    List<String> expected =
        Resources.readLines(Resources.getResource(resource), UTF_8).stream()
            .filter(line -> !line.startsWith("--"))
            .map(line -> comparable(line.split("\\|")))
            .toList();

    List<String> rows = WORK.run(new Tpch(), "" + query, WORK.path("tables").toString());

    assertThat(rows.stream().map(row -> comparable(row.split("\t", -1))))
        .isNotEmpty()
        .containsExactlyElementsOf(expected);
  }

  private String comparable(String[] fields) {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].matches("[0-9.]+")) {
        BigDecimal number = new BigDecimal(fields[i]);
        if (query == 1 && MEANS.contains(i)) {
          number = number.setScale(2, RoundingMode.HALF_UP);
        }
        fields[i] = number.stripTrailingZeros().toPlainString();
      }
    }
    return String.join("|", fields);
  }
}
