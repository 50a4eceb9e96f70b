package io.millrace.hdfsio.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.core.task.IdleCores;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/**
 * Notes all that a caller can see of a format's readers, in both APIs, to compare with a twin's.
 */
final class Readings {
  final JobConf conf = new JobConf(false);
  private final InputFormat<Object, Object> format;
  private final org.apache.hadoop.mapred.InputFormat<Object, Object> oldFormat;
  private final TaskAttemptContext context;

  /** Off where it is measured in compressed bytes, and so depends on the size of buffers. */
  boolean withProgress = true;

  IdleCores cores = IdleCores.NONE;

  @SuppressWarnings("unchecked")
  Readings(InputFormat<?, ?> format, org.apache.hadoop.mapred.InputFormat<?, ?> oldFormat) {
    this.format = (InputFormat<Object, Object>) format;
    this.oldFormat = (org.apache.hadoop.mapred.InputFormat<Object, Object>) oldFormat;
    this.context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
    FastLocalFileSystem.install(conf);
    conf.setBoolean("fs.file.impl.disable.cache", true);
    conf.setClass("fs.trickle.impl", TrickleFileSystem.class, FileSystem.class);
  }

  static FileSplit split(Path path, long start, long end) {
    return new FileSplit(path, start, end - start, new String[0]);
  }

  private static org.apache.hadoop.mapred.FileSplit old(FileSplit split) {
    return new org.apache.hadoop.mapred.FileSplit(split);
  }

  /** Checks that the twins read as Hadoop does, and returns the number of records. */
  int compare(Path path, long start, long end) {
    FileSplit split = split(path, start, end);
    List<String> expected = readNew(split, false);
    assertSame(split, readNew(split, true), expected);
    assertSame(split, readOld(split, true), readOld(split, false));
    return expected.size() - 1;
  }

  private static void assertSame(FileSplit split, List<String> actual, List<String> expected) {
    for (int i = 0; i < expected.size(); i++) {
      if (!expected.get(i).equals(actual.get(i))) {
        assertThat(actual.get(i)).as("record %d of %s", i, split).isEqualTo(expected.get(i));
      }
    }
  }

  RecordReader<Object, Object> open(FileSplit split, boolean twin)
      throws IOException, InterruptedException {
    RecordReader<Object, Object> reader =
        twin
            ? RecordReaders.create(format, split, context, cores)
            : format.createRecordReader(split, context);
    reader.initialize(split, context);
    return reader;
  }

  /** Whether the twins of both APIs take the split, and do not leave it to Hadoop. */
  boolean usesTwins(FileSplit split) throws IOException, InterruptedException {
    try (var reader = open(split, true);
        var oldReader = RecordReaders.open(oldFormat, old(split), conf, Reporter.NULL, cores)) {
      boolean twin = reader instanceof Positioned positioned && positioned.recordOffset() >= 0;
      assertThat(oldReader instanceof Positioned).isEqualTo(twin);
      return twin;
    }
  }

  /** Reads to the end, and returns how that fails. */
  Throwable failure(FileSplit split, boolean twin) {
    return catchThrowable(
        () -> {
          try (var reader = open(split, twin)) {
            while (reader.nextKeyValue()) {}
          }
        });
  }

  private List<String> readNew(FileSplit split, boolean twin) {
    List<String> seen = new ArrayList<>();
    try (var reader = open(split, twin)) {
      Object key = null;
      Object value = null;
      for (boolean more = true; more; ) {
        more = reader.nextKeyValue();
        String reuse =
            " reused " + (key == reader.getCurrentKey()) + (value == reader.getCurrentValue());
        key = reader.getCurrentKey();
        value = reader.getCurrentValue();
        seen.add(describe(more, key, value, reader.getProgress()) + reuse);
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      seen.add(e.getClass().getName());
    }
    return seen;
  }

  private List<String> readOld(FileSplit split, boolean twin) {
    List<String> seen = new ArrayList<>();
    try (var reader =
        twin
            ? RecordReaders.open(oldFormat, old(split), conf, Reporter.NULL, cores)
            : oldFormat.getRecordReader(old(split), conf, Reporter.NULL)) {
      Object key = reader.createKey();
      Object value = reader.createValue();
      seen.add("from " + reader.getPos());
      for (boolean more = true; more; ) {
        more = reader.next(key, value);
        seen.add(describe(more, key, value, reader.getProgress()) + " at " + reader.getPos());
      }
    } catch (IOException | RuntimeException e) {
      seen.add(e.getClass().getName());
    }
    return seen;
  }

  private String describe(boolean more, Object key, Object value, float progress) {
    return more + " " + show(key) + "=" + show(value) + " " + (withProgress ? progress : 0);
  }

  private static String show(Object object) {
    return object instanceof Text text
        ? new String(text.copyBytes(), ISO_8859_1)
        : String.valueOf(object);
  }
}
