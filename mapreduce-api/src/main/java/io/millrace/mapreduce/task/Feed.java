package io.millrace.mapreduce.task;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.RecordReader;

/** Stands in for the split of a map whose records come straight from an earlier job's task. */
public abstract class Feed extends InputSplit implements org.apache.hadoop.mapred.InputSplit {
  public abstract RecordReader<Object, Object> newReader(JobConf conf) throws IOException;

  public abstract org.apache.hadoop.mapred.RecordReader<Object, Object> oldReader(JobConf conf)
      throws IOException;

  /** Whether {@link #divertTo} takes the place of the mapper, which would change nothing. */
  public abstract boolean skipsMapper();

  /** Lets the earlier job write to {@code output} itself, and returns when it has done so. */
  public abstract void divertTo(OutputCollector<Object, Object> output, JobConf conf)
      throws IOException;

  @Override
  public final long getLength() {
    return 0;
  }

  @Override
  public final String[] getLocations() {
    return new String[0];
  }

  @Override
  public final void write(DataOutput out) {
    throw new UnsupportedOperationException(this + " cannot leave its task");
  }

  @Override
  public final void readFields(DataInput in) {
    throw new UnsupportedOperationException(this + " cannot leave its task");
  }
}
