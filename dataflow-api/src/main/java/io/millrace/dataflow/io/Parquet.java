package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.files.FileReader;
import io.millrace.dataflow.internal.files.FileWriter;
import io.millrace.dataflow.internal.parquet.ParquetFiles;
import io.millrace.dataflow.internal.parquet.ParquetRows;
import io.millrace.dataflow.internal.parquet.WriteOptions;
import io.millrace.dataflow.internal.parquet.WriteOptions.Digits;
import java.util.HashMap;
import java.util.Map;

/**
 * Parquet files of records. Only the columns that the record has are read. They match by name in
 * each file, whatever their case or spacing, and a missing one is null. A value that its component
 * cannot hold makes a bad row, and one that its column cannot hold fails the write.
 */
public final class Parquet<T> extends FileFormat<T> {
  private final Class<T> type;
  private final ParquetRows<T> reader;
  private final WriteOptions options;

  private Parquet(Class<T> type, WriteOptions options) {
    this.type = type;
    this.reader = new ParquetRows<>(type);
    this.options = options;
  }

  public static <T extends Record> Parquet<T> of(Class<T> type) {
    return new Parquet<>(type, WriteOptions.USUAL);
  }

  /** Writes each {@code BigDecimal} with these digits, in place of DECIMAL(38, 18). */
  public Parquet<T> decimal(int precision, int scale) {
    return new Parquet<>(
        type,
        new WriteOptions(new Digits(precision, scale), options.decimals(), options.nanoseconds()));
  }

  /** The same for one component, such as {@code price}, or {@code items.price} further in. */
  public Parquet<T> decimal(String component, int precision, int scale) {
    Map<String, Digits> decimals = new HashMap<>(options.decimals());
    decimals.put(component, new Digits(precision, scale));
    return new Parquet<>(
        type, new WriteOptions(options.usualDecimal(), decimals, options.nanoseconds()));
  }

  /**
   * Writes times in nanoseconds, not microseconds. Such timestamps reach from 1678 to 2261, and
   * Spark cannot read them.
   */
  public Parquet<T> nanoseconds() {
    return new Parquet<>(type, new WriteOptions(options.usualDecimal(), options.decimals(), true));
  }

  @Override
  String name() {
    return "Parquet";
  }

  @Override
  FileReader<T> reader() {
    return reader;
  }

  @Override
  FileWriter<T> writer() {
    return new ParquetFiles<>(type, options);
  }
}
