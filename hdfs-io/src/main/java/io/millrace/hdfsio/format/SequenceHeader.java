package io.millrace.hdfsio.format;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.hdfsio.serial.Serializations;
import java.io.DataInput;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableName;
import org.jspecify.annotations.Nullable;

/**
 * The header of an uncompressed SequenceFile of version 6. Each record after it is its length, its
 * key's length, the key and the value. Between records there may be a {@link #SYNC_ESCAPE} and the
 * file's sync marker, which is kept here as two longs.
 */
record SequenceHeader(Class<?> keyClass, Class<?> valueClass, long syncHigh, long syncLow) {
  static final int SYNC_ESCAPE = -1;
  static final int MARKER_BYTES = 2 * Long.BYTES;
  static final int SYNC_BYTES = Integer.BYTES + MARKER_BYTES;

  /** {@code SEQ} and the version. */
  private static final int MAGIC = 0x53455106;

  static SequenceHeader create(Class<?> keyClass, Class<?> valueClass) {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    return new SequenceHeader(keyClass, valueClass, random.nextLong(), random.nextLong());
  }

  /** Null for any other kind of file, and for a damaged header, which Hadoop's reader explains. */
  static @Nullable SequenceHeader read(DataInput in, Configuration conf) {
    try {
      if (in.readInt() != MAGIC) {
        return null;
      }
      String keyName = Text.readString(in);
      String valueName = Text.readString(in);
      boolean compressed = in.readBoolean();
      boolean inBlocks = in.readBoolean();
      if (compressed || inBlocks) {
        return null;
      }
      new SequenceFile.Metadata().readFields(in);
      return new SequenceHeader(
          WritableName.getClass(keyName, conf),
          WritableName.getClass(valueName, conf),
          in.readLong(),
          in.readLong());
    } catch (IOException e) {
      return null;
    }
  }

  /** Whether both classes are plain Writables. Other serializations may carry state along. */
  boolean holdsWritables(Serializations serializations) {
    try {
      return serializations.isPlainWritable(keyClass) && serializations.isPlainWritable(valueClass);
    } catch (IOException e) {
      // No serialization accepts the class, as Hadoop's reader or writer will report.
      return false;
    }
  }

  void write(ByteSink sink) throws IOException {
    sink.writeInt(MAGIC);
    Text.writeString(sink, keyClass.getName());
    Text.writeString(sink, valueClass.getName());
    sink.writeBoolean(false);
    sink.writeBoolean(false);
    new SequenceFile.Metadata().write(sink);
    writeMarker(sink);
  }

  void writeMarker(ByteSink sink) {
    sink.writeLong(syncHigh);
    sink.writeLong(syncLow);
  }

  boolean isMarker(byte[] bytes, int offset) {
    return Bytes.getLong(bytes, offset) == syncHigh
        && Bytes.getLong(bytes, offset + Long.BYTES) == syncLow;
  }

  static IOException wrongClass(String side, Object found, Class<?> expected) {
    return new IOException(
        "wrong " + side + " class: " + found.getClass().getName() + " is not " + expected);
  }
}
