package io.millrace.mapreduce.task;

import io.millrace.core.task.Pulse;
import io.millrace.hdfsio.format.Positioned;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.jspecify.annotations.Nullable;

/** Counts the records and bytes of a map's split, and knows where in it the map is. */
final class SplitProgress implements InputProgress {
  /** Asking a reader for its progress is not free, so after the first records it is done rarely. */
  private static final int RECORDS_BETWEEN_UPDATES = 1024;

  /** A reader's own idea of its progress. */
  interface Gauge {
    float fraction() throws IOException, InterruptedException;
  }

  final ByteMeter bytes;

  private final Pulse pulse;
  private final Tally records;
  private final @Nullable Path file;
  private final String description;
  private @Nullable Gauge gauge;
  private @Nullable Positioned position;
  private boolean keysAreOffsets;
  private long offsetOfKey = -1;
  private volatile float fraction;
  private boolean exhausted;

  SplitProgress(HadoopAttempt attempt, Object split) throws IOException {
    pulse = attempt.engine.pulse();
    records = attempt.reporter.tally(TaskCounter.MAP_INPUT_RECORDS);
    if (split instanceof FileSplit range) {
      file = range.getPath();
    } else {
      file = split instanceof org.apache.hadoop.mapred.FileSplit range ? range.getPath() : null;
    }
    description = String.valueOf(split);
    bytes =
        new ByteMeter(
            file,
            attempt.conf,
            false,
            attempt.reporter.getCounter(FileInputFormatCounter.BYTES_READ));
  }

  void attach(Gauge readerGauge) {
    gauge = readerGauge;
  }

  /** A twin knows its offset, and the keys of Hadoop's own line reader are offsets. */
  void locateBy(Object format, Object reader) {
    position = reader instanceof Positioned twin ? twin : null;
    keysAreOffsets =
        format instanceof TextInputFormat
            || format instanceof org.apache.hadoop.mapred.TextInputFormat;
  }

  void noteKey(Object key) {
    if (keysAreOffsets && key instanceof LongWritable offset) {
      offsetOfKey = offset.get();
    }
  }

  /** Call before each read, and pass the result to {@link #afterRead}. */
  long beforeRead() {
    pulse.beat();
    return bytes.read();
  }

  boolean afterRead(long reading, boolean found) {
    bytes.countSince(reading);
    if (found) {
      records.add(1);
    }
    long count = records.value();
    if (!found || count < RECORDS_BETWEEN_UPDATES || count % RECORDS_BETWEEN_UPDATES == 0) {
      fraction = exactFraction();
      exhausted = !found;
    }
    return found;
  }

  @Override
  public float lastFraction() {
    return fraction;
  }

  @Override
  public float exactFraction() {
    if (gauge == null || exhausted) {
      return fraction;
    }
    try {
      float reported = gauge.fraction();
      return reported > 0 ? Math.min(1, reported) : 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return fraction;
    }
  }

  @Override
  public String place() {
    if (exhausted) {
      return "after the last record of " + description;
    }
    long offset = Math.max(offsetOfKey, position == null ? -1 : position.recordOffset());
    if (offset >= 0 && file != null) {
      return "at byte offset " + offset + " of " + file;
    }
    return records.value() == 0
        ? "before the first record of " + description
        : "at record " + records.value() + " of " + description;
  }
}
