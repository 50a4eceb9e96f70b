package io.millrace.examples;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.util.LineReader;

/**
 * Maps two columns of a table in UTF-8 text, the first of which holds numbers. Fields are separated
 * by tabs, semicolons, commas, bars or spaces, and may be quoted. A header that names both columns
 * says where they are; without one they must be the only two. Titles, blank lines and comments are
 * skipped, and any other line fails the job with its file and number.
 */
abstract class RowMapper<K, V> extends Mapper<LongWritable, Text, K, V> {
  private static final int MAX_TITLES = 5;

  private final String firstColumn;
  private final String secondColumn;
  private TableLayout layout = TableLayout.ofRow("", 0);

  RowMapper(String firstColumn, String secondColumn) {
    this.firstColumn = firstColumn;
    this.secondColumn = secondColumn;
  }

  abstract void row(String first, String second, Context context)
      throws IOException, InterruptedException;

  static long wholeNumber(String field) throws BadRowException {
    try {
      return Long.parseLong(field);
    } catch (NumberFormatException e) {
      throw new BadRowException("\"" + field + "\" is not a whole number");
    }
  }

  /** Reads the top of the file, since this task's split may start below the header. */
  @Override
  protected final void setup(Context context) throws IOException {
    try (LineReader lines = open(context)) {
      Text text = new Text();
      int titles = 0;
      long start = 0;
      for (int length = lines.readLine(text);
          length > 0 && titles <= MAX_TITLES;
          start += length, length = lines.readLine(text)) {
        String line = text.toString().replace("\uFEFF", "");
        if (TableLayout.isBlank(line)) {
          continue;
        }
        var header = TableLayout.ofHeader(line, start + length, firstColumn, secondColumn);
        if (header.isPresent()) {
          layout = header.get();
          return;
        }
        // A row may be bad, but must not pass for a title.
        if (TableLayout.looksLikeRow(line)) {
          layout = TableLayout.ofRow(line, start);
          return;
        }
        titles++;
      }
    }
  }

  @Override
  protected final void map(LongWritable offset, Text text, Context context)
      throws IOException, InterruptedException {
    if (offset.get() < layout.start()) {
      return;
    }
    try {
      String line = decode(text);
      if (!TableLayout.isBlank(line)) {
        List<String> fields = layout.fields(line);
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

  private static String decode(Text text) throws BadRowException {
    String line = text.toString();
    if (line.indexOf('\uFFFD') >= 0 || line.indexOf(0) >= 0) {
      throw new BadRowException("this is not UTF-8 text; save the file in that encoding");
    }
    return line;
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
