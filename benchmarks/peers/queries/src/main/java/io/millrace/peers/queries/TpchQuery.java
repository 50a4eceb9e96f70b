package io.millrace.peers.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** A query's text. */
public record TpchQuery(String sql) {
  /**
   * A table with its columns as SQL declares them. Money is DOUBLE, which is faster than DECIMAL.
   * The last column takes the empty field after the bar that ends each line.
   */
  public record Table(String name, String columns) {
    /** For an engine that compares ISO dates as text sooner than it parses them. */
    public String columnsWithTextDates() {
      return columns.replace(" DATE", " STRING");
    }
  }

  private static final List<Table> TABLES =
      List.of(
          new Table(
              "lineitem",
              """
              l_orderkey INT, l_partkey INT, l_suppkey INT, l_linenumber INT, l_quantity DOUBLE,
              l_extendedprice DOUBLE, l_discount DOUBLE, l_tax DOUBLE, l_returnflag STRING,
              l_linestatus STRING, l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE,
              l_shipinstruct STRING, l_shipmode STRING, l_comment STRING, l_end STRING"""),
          new Table(
              "orders",
              """
              o_orderkey INT, o_custkey INT, o_orderstatus STRING, o_totalprice DOUBLE,
              o_orderdate DATE, o_orderpriority STRING, o_clerk STRING, o_shippriority INT,
              o_comment STRING, o_end STRING"""),
          new Table(
              "customer",
              """
              c_custkey INT, c_name STRING, c_address STRING, c_nationkey INT, c_phone STRING,
              c_acctbal DOUBLE, c_mktsegment STRING, c_comment STRING, c_end STRING"""),
          new Table(
              "supplier",
              """
              s_suppkey INT, s_name STRING, s_address STRING, s_nationkey INT, s_phone STRING,
              s_acctbal DOUBLE, s_comment STRING, s_end STRING"""),
          new Table(
              "nation",
              "n_nationkey INT, n_name STRING, n_regionkey INT, n_comment STRING, n_end STRING"),
          new Table("region", "r_regionkey INT, r_name STRING, r_comment STRING, r_end STRING"));

  public static TpchQuery numbered(String number) throws IOException {
    try (InputStream text = TpchQuery.class.getResourceAsStream("q" + number + ".sql")) {
      Objects.requireNonNull(text, "There is no query " + number);
      return new TpchQuery(new String(text.readAllBytes(), UTF_8));
    }
  }

  /** Those that the query names, so that an engine spends no time on the others. */
  public List<Table> tables() {
    return TABLES.stream().filter(table -> sql.contains(" " + table.name())).toList();
  }
}
