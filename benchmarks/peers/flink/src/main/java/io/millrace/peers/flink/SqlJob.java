package io.millrace.peers.flink;

import io.millrace.peers.queries.TpchQuery;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** A TPC-H query in Flink's SQL. The driver writes the few rows of the result. */
final class SqlJob {
  private SqlJob() {}

  static void run(Configuration settings, TpchQuery query, Path input, Path output)
      throws Exception {
    StreamExecutionEnvironment streams =
        StreamExecutionEnvironment.getExecutionEnvironment(settings);
    StreamTableEnvironment flink =
        StreamTableEnvironment.create(streams, EnvironmentSettings.inBatchMode());
    // The planner has no statistics of these tables, and might choose to sort them.
    flink.getConfig().set("table.exec.disabled-operators", "SortMergeJoin,NestedLoopJoin,SortAgg");
    for (TpchQuery.Table table : query.tables()) {
      TblFormat format = new TblFormat(input, table, query);
      flink.createTemporaryView(table.name(), streams.createInput(format, format.rowType()));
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
