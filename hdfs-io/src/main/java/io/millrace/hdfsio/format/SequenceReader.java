package io.millrace.hdfsio.format;

import static io.millrace.hdfsio.format.SequenceHeader.MARKER_BYTES;
import static io.millrace.hdfsio.format.SequenceHeader.SYNC_BYTES;
import static io.millrace.hdfsio.format.SequenceHeader.SYNC_ESCAPE;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_LENGTH;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY;
import static org.apache.hadoop.fs.Options.OpenFileOptions.FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL;

import io.millrace.core.bytes.Bytes;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.hdfsio.serial.Serializations;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * The twin of Hadoop's reader for an uncompressed SequenceFile of Writables. A split runs from the
 * first sync mark at or after its start to the first at or after its end.
 */
final class SequenceReader extends SplitReader<Object, Object> {
  private static final int LENGTHS_BYTES = 2 * Integer.BYTES;

  private final Path path;
  private final Configuration conf;
  private final SequenceHeader header;
  private final ObjectDecoder<Object> keys;
  private final ObjectDecoder<Object> values;
  private final boolean configurableValues;
  private final InputWindow window;
  private final long fileLength;
  private final long start;
  private final long end;
  private boolean more;
  private long recordOffset;
  private boolean afterSync;
  private int keyLength;

  /** The bytes of key and value, which end where the window's unread bytes start. */
  private int recordLength;

  @SuppressWarnings("unchecked") // The file names its classes.
  private SequenceReader(
      FileSplit split,
      Configuration conf,
      FSDataInputStream in,
      long fileLength,
      SequenceHeader header,
      Serializations serializations)
      throws IOException {
    this.path = split.getPath();
    this.conf = conf;
    this.header = header;
    this.keys = serializations.decoder((Class<Object>) header.keyClass());
    this.values = serializations.decoder((Class<Object>) header.valueClass());
    this.configurableValues = Configurable.class.isAssignableFrom(header.valueClass());
    this.fileLength = fileLength;
    this.end = split.getStart() + split.getLength();
    boolean midFile = split.getStart() > in.getPos();
    if (midFile) {
      in.seek(Math.min(split.getStart(), fileLength));
    }
    this.window = new InputWindow(in, in.getPos(), end);
    if (midFile) {
      skipToSync();
    }
    this.start = window.offset();
    this.recordOffset = start;
    this.more = start < end;
  }

  /** Null for any other kind of file, or if damaged records are to be skipped. */
  static @Nullable SequenceReader open(FileSplit split, Configuration conf) throws IOException {
    if (conf.getBoolean(CommonConfigurationKeysPublic.IO_SKIP_CHECKSUM_ERRORS_KEY, false)) {
      return null;
    }
    FileSystem fs = split.getPath().getFileSystem(conf);
    long length = fs.getFileStatus(split.getPath()).getLen();
    FSDataInputStream in = openFile(fs, split.getPath(), length);
    SequenceReader reader = null;
    try {
      SequenceHeader header = SequenceHeader.read(in, conf);
      Serializations serializations = new Serializations(conf);
      if (header != null && header.holdsWritables(serializations)) {
        reader = new SequenceReader(split, conf, in, length, header, serializations);
      }
      return reader;
    } finally {
      if (reader == null) {
        IOUtils.closeStream(in);
      }
    }
  }

  private static FSDataInputStream openFile(FileSystem fs, Path path, long length)
      throws IOException {
    if (fs instanceof FastLocalFileSystem) {
      return fs.open(path);
    }
    return FutureIO.awaitFuture(
        fs.openFile(path)
            .opt(FS_OPTION_OPENFILE_READ_POLICY, FS_OPTION_OPENFILE_READ_POLICY_SEQUENTIAL)
            .optLong(FS_OPTION_OPENFILE_LENGTH, length)
            .build());
  }

  /** Stops before the next sync mark that has something after it, or at the end of the file. */
  private void skipToSync() throws IOException {
    while (window.request(SYNC_BYTES + 1)) {
      byte[] bytes = window.bytes;
      int last = window.limit - SYNC_BYTES;
      for (int i = window.next; i < last; i++) {
        if (header.isMarker(bytes, i + Integer.BYTES)) {
          window.next = i;
          return;
        }
      }
      window.next = last;
    }
    window.next = window.limit;
  }

  @Override
  boolean advance() throws IOException {
    if (!more) {
      return false;
    }
    long position = window.offset();
    more = readRecord() && !(afterSync && position >= end);
    if (!more) {
      return clearRecord();
    }
    // Storing a reference costs a write barrier, and only the first record has new objects.
    Object newKey = decodeKey(key);
    Object newValue = decodeValue(value);
    if (key == null) {
      key = newKey;
      value = newValue;
    }
    return true;
  }

  @Override
  boolean next(Object reusedKey, Object reusedValue) throws IOException {
    if (!more) {
      return false;
    }
    if (reusedKey != null && reusedKey.getClass() != header.keyClass()) {
      throw SequenceHeader.wrongClass("key", reusedKey, header.keyClass());
    }
    long position = window.offset();
    more = readRecord();
    if (more) {
      // Like Hadoop, this decodes the next split's first record before it declines it.
      decodeKey(reusedKey);
      decodeValue(reusedValue);
      more = !(afterSync && position >= end);
    }
    return more;
  }

  private boolean readRecord() throws IOException {
    afterSync = false;
    if (window.offset() >= fileLength) {
      return false;
    }
    recordOffset = window.offset();
    require(LENGTHS_BYTES);
    if (Bytes.getInt(window.bytes, window.next) == SYNC_ESCAPE && !skipSync()) {
      return false;
    }
    recordLength = Bytes.getInt(window.bytes, window.next);
    keyLength = Bytes.getInt(window.bytes, window.next + Integer.BYTES);
    if ((recordLength | keyLength) < 0) {
      throw corrupt("a negative length");
    }
    window.next += LENGTHS_BYTES;
    require(recordLength);
    window.next += recordLength;
    return true;
  }

  /** Passes a sync mark, and says whether a record follows it. */
  private boolean skipSync() throws IOException {
    window.next += Integer.BYTES;
    require(MARKER_BYTES);
    if (!header.isMarker(window.bytes, window.next)) {
      throw corrupt("a wrong sync mark");
    }
    window.next += MARKER_BYTES;
    afterSync = true;
    if (window.offset() >= fileLength) {
      return false;
    }
    recordOffset = window.offset();
    require(LENGTHS_BYTES);
    return true;
  }

  private void require(int count) throws IOException {
    if (window.limit - window.next < count) {
      fetch(count);
    }
  }

  private void fetch(int count) throws IOException {
    // A damaged length must not size a buffer. A file being written may outgrow its listed length.
    boolean plausible = count <= fileLength - window.offset() + (1 << 20);
    if (!plausible || !window.request(count)) {
      throw new EOFException(path + " ends inside the record at offset " + recordOffset);
    }
  }

  private IOException corrupt(String finding) {
    return new IOException(
        "File is corrupt! " + path + " has " + finding + " at offset " + recordOffset);
  }

  private Object decodeKey(@Nullable Object reuse) throws IOException {
    Object decoded = keys.decode(reuse, window.bytes, window.next - recordLength, recordLength);
    int consumed = recordLength - keys.unread();
    if (consumed != keyLength) {
      throw misread(decoded, consumed, keyLength);
    }
    return decoded;
  }

  private Object decodeValue(@Nullable Object reuse) throws IOException {
    if (configurableValues && reuse instanceof Configurable configurable) {
      configurable.setConf(conf);
    }
    int length = recordLength - keyLength;
    Object decoded = values.decode(reuse, window.bytes, window.next - length, length);
    int unread = values.unread();
    // Hadoop overlooks bytes that are left over if the first of them is zero.
    if (unread > 0 && window.bytes[window.next - unread] != 0) {
      throw misread(decoded, length - unread + 1, length);
    }
    return decoded;
  }

  private static IOException misread(Object decoded, int consumed, int length) {
    return new IOException(decoded + " read " + consumed + " bytes, should read " + length);
  }

  @Override
  Object createKey() {
    return ReflectionUtils.newInstance(header.keyClass(), conf);
  }

  @Override
  Object createValue() {
    return ReflectionUtils.newInstance(header.valueClass(), conf);
  }

  @Override
  long position() {
    return window.offset();
  }

  @Override
  float progress() {
    return fraction(start, position(), end);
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
