package io.millrace.benchmarks.workload;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/** A {@code .tbl} file for each table of TPC-H. The standard fixes the rows, whatever the seed. */
final class TpchTables extends Input {
  private static final List<TpchTable<?>> TABLES = TpchTable.getTables();

  private final double scale;

  TpchTables(double scale) {
    super("tpch-" + scale, TABLES.size());
    this.scale = scale;
  }

  @Override
  String directoryName(long seed) {
    return name();
  }

  @Override
  String fileName(int index) {
    return TABLES.get(index).getTableName() + ".tbl";
  }

  @Override
  Generator generator(SplittableRandom random) {
    Iterator<TpchTable<?>> tables = TABLES.iterator();
    return out -> {
      for (TpchEntity row : tables.next().createGenerator(scale, 1, 1)) {
        out.write(row.toLine().getBytes(US_ASCII));
        out.write('\n');
      }
    };
  }
}
