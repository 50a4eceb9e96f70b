package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.bytes.ByteSink;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.lib.input.KeyValueLineRecordReader;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.LineReader;

/**
 * A text file. Hadoop's own writer makes its bytes and Hadoop's own reader cuts them up, so tabs
 * and line ends inside keys and values have the effect that they always have.
 */
final class LineLink extends Link {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final RecordWriter<Object, Object> writer;
  private final boolean keyed;

  LineLink(Handover handover, JobConf producer, boolean keyed) {
    super(handover, producer);
    this.keyed = keyed;
    writer = StockWriter.to(handover.batch, producer.get(TextOutputFormat.SEPARATOR, "\t"));
  }

  @Override
  void put(Object key, Object value) throws IOException {
    try {
      writer.write(key, value);
    } catch (InterruptedException e) {
      throw new AssertionError("Writing to memory does not wait", e);
    }
    handover.recordEnded();
  }

  @Override
  public org.apache.hadoop.mapred.RecordReader<Object, Object> oldReader(JobConf conf) {
    LineReader lines = new LineReader(new Batches());
    byte separator = (byte) conf.get(KeyValueLineRecordReader.KEY_VALUE_SEPARATOR, "\t").charAt(0);
    return new Reader(keyed ? Text.class : LongWritable.class, Text.class, conf) {
      private final Text whole = new Text();
      private long offset;

      @Override
      public boolean next(Object key, Object value) throws IOException {
        Text line = keyed ? whole : (Text) value;
        int consumed = lines.readLine(line);
        if (consumed == 0) {
          return false;
        }
        if (offset == 0) {
          dropByteOrderMark(line);
        }
        if (keyed) {
          byte[] bytes = line.getBytes();
          int at = KeyValueLineRecordReader.findSeparator(bytes, 0, line.getLength(), separator);
          KeyValueLineRecordReader.setKeyValue(
              (Text) key, (Text) value, bytes, line.getLength(), at);
        } else {
          ((LongWritable) key).set(offset);
        }
        offset += consumed;
        return true;
      }
    };
  }

  private static void dropByteOrderMark(Text line) {
    int mark = BYTE_ORDER_MARK.length;
    if (line.getLength() >= mark
        && Arrays.equals(line.getBytes(), 0, mark, BYTE_ORDER_MARK, 0, mark)) {
      line.set(line.copyBytes(), mark, line.getLength() - mark);
    }
  }

  /** The batches, one after the other. */
  private final class Batches extends InputStream {
    private int position;

    @Override
    public int read() {
      return hasMore() ? handover.batch.array()[position++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
      if (!hasMore()) {
        return -1;
      }
      int count = Math.min(length, handover.batch.length() - position);
      System.arraycopy(handover.batch.array(), position, target, offset, count);
      position += count;
      return count;
    }

    private boolean hasMore() {
      while (position == handover.batch.length()) {
        if (!handover.nextBatch()) {
          return false;
        }
        position = 0;
      }
      return true;
    }
  }

  /** A subclass, because Hadoop's writer is protected. */
  private static final class StockWriter extends TextOutputFormat<Object, Object> {
    static RecordWriter<Object, Object> to(ByteSink sink, String separator) {
      return new LineRecordWriter<>(new DataOutputStream(sink), separator);
    }
  }
}
