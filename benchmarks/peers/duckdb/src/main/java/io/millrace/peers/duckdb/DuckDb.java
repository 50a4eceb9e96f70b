package io.millrace.peers.duckdb;

import io.millrace.peers.queries.TpchQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/**
 * Takes the arguments of {@code millrace example}. Each workload's method returns its last query.
 */
public final class DuckDb {
  private static final int ROUNDS = 10;

  private final Statement session;
  private final String input;

  private DuckDb(Statement session, String input) {
    this.session = session;
    this.input = input;
  }

  public static void main(String[] args) throws IOException, SQLException {
    Path output = Files.createDirectory(Path.of(args[args.length - 1]));
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:", settings());
        Statement session = database.createStatement()) {
      DuckDb workloads = new DuckDb(session, args[args.length - 2]);
      String query =
          switch (args[0]) {
            case "wordcount" -> workloads.wordCount();
            case "sort" -> "SELECT line FROM " + workloads.lines() + " ORDER BY line";
            case "pagerank" -> workloads.pageRank();
            case "tpch" -> workloads.tpch(TpchQuery.numbered(args[1]));
            default -> throw new IllegalArgumentException("There is no workload " + args[0]);
          };
      session.execute(
          "COPY (%s) TO %s (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '')"
              .formatted(query, literal(output.resolve("part-0").toString())));
    }
    Files.createFile(output.resolve("_SUCCESS"));
  }

  private static Properties settings() {
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(Runtime.getRuntime().availableProcessors()));
    settings.setProperty("memory_limit", "6GiB");
    settings.setProperty("preserve_insertion_order", "false");
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    return settings;
  }

  private String wordCount() {
    return "SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM %s) GROUP BY word"
        .formatted(lines());
  }

  private String pageRank() throws SQLException {
    session.execute("CREATE TABLE edges AS FROM " + csv("*", '\t', "source INT, target INT"));
    session.execute(
        "CREATE TABLE degrees AS SELECT source AS id, count(*) AS degree FROM edges GROUP BY id");
    String shares = "SELECT id, 1::DOUBLE / degree AS share FROM degrees";
    for (int round = 0; round < ROUNDS; round++) {
      session.execute(
          """
          CREATE OR REPLACE TABLE received AS
          SELECT target AS id, sum(share) AS total
          FROM edges JOIN (%s) AS shares ON source = shares.id
          GROUP BY target"""
              .formatted(shares));
      shares =
          """
          SELECT id, (0.15 + 0.85 * coalesce(total, 0)) / degree AS share
          FROM degrees LEFT JOIN received USING (id)""";
    }
    return "SELECT id, 0.15 + 0.85 * coalesce(total, 0) FROM degrees FULL JOIN received USING (id)";
  }

  private String tpch(TpchQuery query) throws SQLException {
    for (TpchQuery.Table table : query.tables()) {
      String rows = csv(table.name() + ".tbl", '|', table.columns());
      session.execute("CREATE VIEW " + table.name() + " AS FROM " + rows);
    }
    return query.sql();
  }

  private String lines() {
    return csv("*", '\t', "line STRING");
  }

  private String csv(String files, char delimiter, String columns) {
    return "read_csv(%s, delim = '%c', columns = {%s}, header = false, quote = '', escape = '', auto_detect = false)"
        .formatted(
            literal(input + "/" + files),
            delimiter,
            columns.replaceAll("(\\w+) (\\w+)", "'$1': '$2'"));
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
