package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.DataInput;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** A SequenceFile's records as they were serialized, whatever its compression and sync marks. */
final class SequenceRows implements RowReader {
  private final Configuration conf;
  private final SequenceFile.Reader reader;
  private final SequenceFile.ValueBytes value;
  private final DataOutputBuffer buffer = new DataOutputBuffer();
  private boolean showsFields = true;

  SequenceRows(Path file, Configuration conf) throws IOException {
    this.conf = conf;
    reader = new SequenceFile.Reader(conf, SequenceFile.Reader.file(file));
    value = reader.createValueBytes();
  }

  @Override
  public @Nullable Row next() throws IOException {
    if (reader.nextRaw(buffer.reset(), value) < 0) {
      return null;
    }
    String key = buffered();
    value.writeUncompressedBytes(buffer.reset());
    return new Row(key, buffered());
  }

  private String buffered() {
    return new String(buffer.getData(), 0, buffer.getLength(), ISO_8859_1);
  }

  @Override
  public Row legible(Row row) {
    return new Row(
        legible(row.key(), reader.getKeyClass()),
        "\t" + legible(row.value(), reader.getValueClass()));
  }

  /** Lists what a Writable reads, because its toString may be missing or leave fields out. */
  private String legible(String bytes, Class<?> type) {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes.getBytes(ISO_8859_1), bytes.length());
    try {
      Writable writable = (Writable) ReflectionUtils.newInstance(type, conf);
      if (type == Text.class || type == VIntWritable.class || type == VLongWritable.class) {
        writable.readFields(in);
        return writable instanceof Text text
            ? new String(text.copyBytes(), ISO_8859_1)
            : writable.toString();
      }
      StringJoiner fields = new StringJoiner(" ");
      writable.readFields(noting(in, fields));
      return fields.toString();
    } catch (IOException | RuntimeException e) {
      showsFields = false;
      return bytes;
    }
  }

  private static DataInput noting(DataInputBuffer in, StringJoiner fields) {
    InvocationHandler handler =
        (proxy, method, args) -> {
          int start = in.getPosition();
          Object read = method.invoke(in, args);
          fields.add(
              read instanceof Number || read instanceof Boolean
                  ? read.toString()
                  : new String(in.getData(), start, in.getPosition() - start, ISO_8859_1));
          return read;
        };
    return (DataInput)
        Proxy.newProxyInstance(
            SequenceRows.class.getClassLoader(), new Class<?>[] {DataInput.class}, handler);
  }

  @Override
  public boolean showsFields() {
    return showsFields;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
