package io.millrace.mapreduce.task;

import io.millrace.hdfsio.format.RecordReaders;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Runs a mapper of the {@code mapred} API over a split. */
final class OldApiMap {
  private OldApiMap() {}

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  static void run(
      HadoopAttempt attempt, InputSplit split, SplitProgress progress, Callable<Emitter> outputs)
      throws Exception {
    JobConf conf = attempt.conf;
    if (split instanceof FileSplit file) {
      conf.set(MRJobConfig.MAP_INPUT_FILE, file.getPath().toString());
      conf.setLong(MRJobConfig.MAP_INPUT_START, file.getStart());
      // Despite its name, this constant is the key of the length.
      conf.setLong(MRJobConfig.MAP_INPUT_PATH, file.getLength());
    }
    attempt.reporter.setInputSplit(split);
    InputFormat<Object, Object> format = conf.getInputFormat();
    long before = progress.bytes.read();
    RecordReader<Object, Object> reader =
        split instanceof Feed feed
            ? feed.oldReader(conf)
            : RecordReaders.open(format, split, conf, attempt.reporter, attempt.engine.idleCores());
    progress.bytes.countSince(before);
    progress.locateBy(format, reader);
    try (CountingReader input = new CountingReader(reader, progress)) {
      progress.attach(reader::getProgress);
      Emitter output = outputs.call();
      MapRunnable<Object, Object, Object, Object> runner = attempt.make(conf.getMapRunnerClass());
      runner.run(input, output, attempt.reporter);
      output.close(attempt.context);
    }
  }

  private static final class CountingReader implements RecordReader<Object, Object> {
    private final RecordReader<Object, Object> reader;
    private final SplitProgress progress;

    CountingReader(RecordReader<Object, Object> reader, SplitProgress progress) {
      this.reader = reader;
      this.progress = progress;
    }

    @Override
    public synchronized boolean next(Object key, Object value) throws IOException {
      boolean found = progress.afterRead(progress.beforeRead(), reader.next(key, value));
      progress.noteKey(key);
      return found;
    }

    @Override
    public Object createKey() {
      return reader.createKey();
    }

    @Override
    public Object createValue() {
      return reader.createValue();
    }

    @Override
    public long getPos() throws IOException {
      return reader.getPos();
    }

    @Override
    public float getProgress() throws IOException {
      return reader.getProgress();
    }

    @Override
    public void close() throws IOException {
      long before = progress.bytes.read();
      reader.close();
      progress.bytes.countSince(before);
    }
  }
}
