package io.millrace.peers.flink;

import io.millrace.peers.queries.TpchQuery;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** A TPC-H query in Flink's SQL. The driver writes the few rows of the result. */
final class SqlJob {
  private SqlJob() {}

  static void run(Configuration settings, TpchQuery query, Path input, Path output)
      throws Exception {
    TableEnvironment flink =
        TableEnvironment.create(
            EnvironmentSettings.newInstance().inBatchMode().withConfiguration(settings).build());
    for (TpchQuery.Table table : query.tables()) {
      String file = input.resolve(table.name() + ".tbl").toString().replace("'", "''");
      flink.executeSql(
          """
          CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv',
            'csv.field-delimiter' = '|', 'csv.disable-quote-character' = 'true')"""
              .formatted(table.name(), table.columnsWithTextDates(), file));
    }
    try (CloseableIterator<Row> rows = flink.executeSql(query.sql()).collect();
        Writer out = Files.newBufferedWriter(output.resolve("part-0"))) {
      while (rows.hasNext()) {
        Row row = rows.next();
        StringJoiner line = new StringJoiner("\t", "", "\n");
        for (int i = 0; i < row.getArity(); i++) {
          line.add(String.valueOf(row.getField(i)));
        }
        out.write(line.toString());
      }
    }
  }
}
