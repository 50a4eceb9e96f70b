package io.millrace.hdfsio.format;

import io.millrace.core.task.IdleCores;
import java.io.IOException;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** A twin behind the {@code mapreduce} API, or Hadoop's reader if the twin declines the file. */
final class MapreduceReader<K, V> extends RecordReader<K, V> implements Positioned {
  private final RecordReaders.Twin twin;
  private final RecordReader<K, V> stock;
  private final IdleCores cores;
  private @Nullable SplitReader<K, V> reader;
  private boolean stockOpened;

  MapreduceReader(RecordReaders.Twin twin, RecordReader<K, V> stock, IdleCores cores) {
    this.twin = twin;
    this.stock = stock;
    this.cores = cores;
  }

  @Override
  public void initialize(InputSplit split, TaskAttemptContext context)
      throws IOException, InterruptedException {
    reader = twin.open((FileSplit) split, context.getConfiguration(), cores);
    if (reader == null) {
      stock.initialize(split, context);
      stockOpened = true;
    }
  }

  @Override
  public boolean nextKeyValue() throws IOException, InterruptedException {
    return reader != null ? reader.advance() : stock.nextKeyValue();
  }

  @Override
  public @Nullable K getCurrentKey() throws IOException, InterruptedException {
    return reader != null ? reader.key : stock.getCurrentKey();
  }

  @Override
  public @Nullable V getCurrentValue() throws IOException, InterruptedException {
    return reader != null ? reader.value : stock.getCurrentValue();
  }

  @Override
  public float getProgress() throws IOException, InterruptedException {
    return reader != null ? reader.progress() : stock.getProgress();
  }

  @Override
  public long recordOffset() {
    return reader != null ? reader.recordOffset() : -1;
  }

  @Override
  public void close() throws IOException {
    if (reader != null) {
      reader.close();
    } else if (stockOpened) {
      stock.close();
    }
  }
}
