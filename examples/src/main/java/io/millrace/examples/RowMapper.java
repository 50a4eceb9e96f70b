package io.millrace.examples;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.util.LineReader;
import org.jspecify.annotations.Nullable;

/**
 * Maps two columns of a table that a {@link TableLayout} describes. A line that cannot be read
 * fails the job with its file and number.
 */
abstract class RowMapper<K, V> extends Mapper<LongWritable, Text, K, V> {
  private final String firstColumn;
  private final String secondColumn;
  private TableLayout layout = TableLayout.PLAIN;
  private long start;

  RowMapper(String firstColumn, String secondColumn) {
    this.firstColumn = firstColumn;
    this.secondColumn = secondColumn;
  }

  abstract void row(String first, String second, Context context)
      throws IOException, InterruptedException;

  /** Reads the top of the file, since this task's split may start below the header. */
  @Override
  protected final void setup(Context context) throws IOException {
    try (LineReader lines = open(context)) {
      Text text = new Text();
      List<Long> offsets = new ArrayList<>(List.of(0L));
      IOSupplier<@Nullable String> top =
          () -> {
            int length = lines.readLine(text);
            offsets.add(offsets.get(offsets.size() - 1) + length);
            return length == 0 ? null : text.toString().replace("\uFEFF", "");
          };
      layout = TableLayout.find(top, firstColumn, secondColumn);
      start = offsets.get(layout.linesAbove());
    }
  }

  @Override
  protected final void map(LongWritable offset, Text text, Context context)
      throws IOException, InterruptedException {
    if (offset.get() < start) {
      return;
    }
    try {
      List<String> fields = layout.fields(text.toString());
      if (!fields.isEmpty()) {
        row(fields.get(layout.first()), fields.get(layout.second()), context);
      }
    } catch (BadRowException e) {
      throw new IOException(
          file(context)
              + ", line "
              + lineAt(offset.get(), context)
              + ": "
              + e.getMessage()
              + ". The columns are "
              + firstColumn
              + " and "
              + secondColumn);
    }
  }

  private long lineAt(long offset, Context context) throws IOException {
    try (LineReader lines = open(context)) {
      Text skipped = new Text();
      long number = 1;
      long end = lines.readLine(skipped);
      for (int length = 1; end <= offset && length > 0; end += length) {
        length = lines.readLine(skipped);
        number++;
      }
      return number;
    }
  }

  private LineReader open(Context context) throws IOException {
    Path file = file(context);
    CompressionCodec codec = new CompressionCodecFactory(context.getConfiguration()).getCodec(file);
    InputStream in = file.getFileSystem(context.getConfiguration()).open(file);
    return new LineReader(codec == null ? in : codec.createInputStream(in));
  }

  private Path file(Context context) {
    return ((FileSplit) context.getInputSplit()).getPath();
  }
}
