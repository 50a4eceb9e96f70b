package io.millrace.mapreduce.task;

import io.millrace.hdfsio.format.RecordReaders;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.map.WrappedMapper;
import org.apache.hadoop.mapreduce.task.MapContextImpl;

/** Runs a mapper of the {@code mapreduce} API over a split. */
final class NewApiMap {
  private NewApiMap() {}

  @SuppressWarnings("unchecked") // Hadoop's types are erased.
  static void run(
      HadoopAttempt attempt, InputSplit split, SplitProgress progress, Callable<Emitter> outputs)
      throws Exception {
    var mapper =
        (Mapper<Object, Object, Object, Object>) attempt.make(attempt.context.getMapperClass());
    var format = (InputFormat<Object, Object>) attempt.make(attempt.context.getInputFormatClass());
    long before = progress.bytes.read();
    RecordReader<Object, Object> reader =
        split instanceof Feed feed
            ? feed.newReader(attempt.conf)
            : RecordReaders.create(format, split, attempt.context, attempt.engine.idleCores());
    progress.bytes.countSince(before);
    progress.locateBy(format, reader);
    Emitter output;
    Mapper<Object, Object, Object, Object>.Context context;
    try (CountingReader input = new CountingReader(reader, progress)) {
      output = outputs.call();
      context =
          new WrappedMapper<Object, Object, Object, Object>()
              .getMapContext(
                  new MapContextImpl<>(
                      attempt.conf,
                      attempt.id,
                      input,
                      output,
                      attempt.committer,
                      attempt.reporter,
                      split));
      input.initialize(split, context);
      mapper.run(context);
    }
    output.close(context);
  }

  private static final class CountingReader extends RecordReader<Object, Object> {
    private final RecordReader<Object, Object> reader;
    private final SplitProgress progress;

    CountingReader(RecordReader<Object, Object> reader, SplitProgress progress) {
      this.reader = reader;
      this.progress = progress;
    }

    @Override
    public void initialize(InputSplit split, TaskAttemptContext context)
        throws IOException, InterruptedException {
      long before = progress.beforeRead();
      reader.initialize(split, context);
      progress.bytes.countSince(before);
      progress.attach(reader::getProgress);
    }

    @Override
    public boolean nextKeyValue() throws IOException, InterruptedException {
      return progress.afterRead(progress.beforeRead(), reader.nextKeyValue());
    }

    @Override
    public Object getCurrentKey() throws IOException, InterruptedException {
      Object key = reader.getCurrentKey();
      progress.noteKey(key);
      return key;
    }

    @Override
    public Object getCurrentValue() throws IOException, InterruptedException {
      return reader.getCurrentValue();
    }

    @Override
    public float getProgress() throws IOException, InterruptedException {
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
