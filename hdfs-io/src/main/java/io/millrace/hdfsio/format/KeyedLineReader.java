package io.millrace.hdfsio.format;

import io.millrace.core.task.IdleCores;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.KeyValueLineRecordReader;
import org.jspecify.annotations.Nullable;

/** The twin of {@link KeyValueLineRecordReader}: lines cut at their first separator. */
final class KeyedLineReader extends SplitReader<Text, Text> {
  private final LineReader lines;
  private final byte separator;
  private final LongWritable offset = new LongWritable();
  private final Text line = new Text();

  private KeyedLineReader(LineReader lines, byte separator) {
    this.lines = lines;
    this.separator = separator;
  }

  static @Nullable KeyedLineReader open(FileSplit split, Configuration conf, IdleCores cores)
      throws IOException {
    byte separator = (byte) conf.get(KeyValueLineRecordReader.KEY_VALUE_SEPARATOR, "\t").charAt(0);
    LineReader lines = LineReader.open(split, conf, cores);
    return lines == null ? null : new KeyedLineReader(lines, separator);
  }

  @Override
  boolean advance() throws IOException {
    if (!lines.next(offset, line)) {
      return false;
    }
    if (key == null || value == null) {
      key = createKey();
      value = createValue();
    }
    cut(key, value);
    return true;
  }

  @Override
  boolean next(Text before, Text after) throws IOException {
    boolean found = lines.next(offset, line);
    if (found) {
      cut(before, after);
    }
    return found;
  }

  private void cut(Text before, Text after) {
    int at =
        KeyValueLineRecordReader.findSeparator(line.getBytes(), 0, line.getLength(), separator);
    KeyValueLineRecordReader.setKeyValue(before, after, line.getBytes(), line.getLength(), at);
  }

  @Override
  Text createKey() {
    return new Text();
  }

  @Override
  Text createValue() {
    return new Text();
  }

  @Override
  long position() {
    return lines.position();
  }

  @Override
  float progress() {
    return lines.progress();
  }

  @Override
  public long recordOffset() {
    return lines.recordOffset();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
