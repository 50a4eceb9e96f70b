package io.millrace.hdfsio.format;

import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_END;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_SPLIT_START;

import io.millrace.core.task.IdleCores;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.SplittableCompressionCodec;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * The twin of {@link LineRecordReader}. A split skips its first line unless it starts the file, and
 * has every later line that starts no later than its end.
 */
final class LineReader extends SplitReader<LongWritable, Text> {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

  private final InputWindow window;
  private final @Nullable DecompressedInput decompressed;
  private final long start;
  private final long end;
  private long recordOffset;

  private LineReader(InputWindow window, long end, @Nullable DecompressedInput decompressed)
      throws IOException {
    this.window = window;
    this.end = end;
    this.decompressed = decompressed;
    if (window.offset() != 0) {
      readAcrossBuffers(null);
    }
    this.start = window.offset();
    this.recordOffset = start;
  }

  /** Null if there is a limit on lines, or the file's codec is splittable or not Hadoop's. */
  static @Nullable LineReader open(FileSplit split, Configuration conf, IdleCores cores)
      throws IOException {
    if (conf.getInt(LineRecordReader.MAX_LINE_LENGTH, Integer.MAX_VALUE) != Integer.MAX_VALUE) {
      return null;
    }
    Path path = split.getPath();
    FileSystem fs = path.getFileSystem(conf);
    long end = split.getStart() + split.getLength();
    CompressionCodec codec = Codecs.forFile(path, conf);
    if (codec != null
        && (codec instanceof SplittableCompressionCodec
            || !Codecs.isHadoops(codec.getClass())
            || split.getStart() != 0
            || end < fs.getFileStatus(path).getLen())) {
      return null;
    }
    FSDataInputStream file = openFile(fs, split, conf);
    try {
      if (codec == null) {
        file.seek(split.getStart());
        return new LineReader(new InputWindow(file, split.getStart(), end), end, null);
      }
      DecompressedInput text =
          new DecompressedInput(path, file, end, codec::createInputStream, cores);
      return new LineReader(new InputWindow(text, 0, text.likelyLength()), Long.MAX_VALUE, text);
    } catch (IOException | RuntimeException | Error e) {
      IOUtils.closeStream(file);
      throw e;
    }
  }

  private static FSDataInputStream openFile(FileSystem fs, FileSplit split, Configuration conf)
      throws IOException {
    if (fs instanceof FastLocalFileSystem) {
      // It has no options, and finding them takes two passes over the configuration.
      return fs.open(split.getPath());
    }
    FutureDataInputStreamBuilder builder =
        fs.openFile(split.getPath())
            .optLong(FS_OPTION_OPENFILE_SPLIT_START, split.getStart())
            .optLong(FS_OPTION_OPENFILE_SPLIT_END, split.getStart() + split.getLength());
    FutureIO.propagateOptions(
        builder,
        conf,
        MRJobConfig.INPUT_FILE_OPTION_PREFIX,
        MRJobConfig.INPUT_FILE_MANDATORY_PREFIX);
    return FutureIO.awaitFuture(builder.build());
  }

  @Override
  boolean advance() throws IOException {
    if (key == null || value == null) {
      key = createKey();
      value = createValue();
    }
    return next(key, value) || clearRecord();
  }

  @Override
  boolean next(LongWritable offset, Text line) throws IOException {
    long position = window.offset();
    if (position > end) {
      return false;
    }
    recordOffset = position;
    offset.set(position);
    byte[] bytes = window.bytes;
    int from = window.next;
    int stop = window.findBreak(from);
    if (stop < window.limit - 1) {
      line.set(bytes, from, stop - from);
      window.next = stop + (bytes[stop] == '\r' && bytes[stop + 1] == '\n' ? 2 : 1);
      return true;
    }
    // The first line comes this way too, as the window starts empty.
    line.clear();
    readAcrossBuffers(line);
    int mark = position == 0 ? dropByteOrderMark(line) : 0;
    return window.offset() > position + mark;
  }

  private void readAcrossBuffers(@Nullable Text line) throws IOException {
    long lineStart = window.offset();
    while (window.request(1)) {
      int stop = window.findBreak(window.next);
      if (window.offset() - lineStart + stop - window.next >= Integer.MAX_VALUE) {
        throw new IOException("Too many bytes before newline: 2 GB from offset " + lineStart);
      }
      if (line != null) {
        line.append(window.bytes, window.next, stop - window.next);
      }
      window.next = stop;
      if (stop < window.limit) {
        if (window.read() == '\r' && window.request(1) && window.bytes[window.next] == '\n') {
          window.next++;
        }
        return;
      }
    }
  }

  private static int dropByteOrderMark(Text line) {
    int size = BYTE_ORDER_MARK.length;
    if (line.getLength() < size
        || !Arrays.equals(line.getBytes(), 0, size, BYTE_ORDER_MARK, 0, size)) {
      return 0;
    }
    line.set(line.getBytes(), size, line.getLength() - size);
    return size;
  }

  @Override
  LongWritable createKey() {
    return new LongWritable();
  }

  @Override
  Text createValue() {
    return new Text();
  }

  @Override
  long position() {
    return window.offset();
  }

  @Override
  float progress() {
    return decompressed != null ? decompressed.progress() : fraction(start, position(), end);
  }

  @Override
  public long recordOffset() {
    return recordOffset;
  }

  @Override
  public void close() throws IOException {
    window.close();
  }
}
