package io.millrace.dataflow.internal.io;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * One write of a dataset. Any number of attempts of a task may write, at once too, but only what
 * the receipts name is published.
 */
public interface Writing<T> extends Serializable {
  /** One attempt's part of the write. */
  interface Writer<T> {
    void write(T row) throws Exception;

    /** Closes all files, and returns a small receipt for {@link #commit}. */
    Serializable finish() throws Exception;

    /** Called instead of, or after a failed, {@link #finish}. */
    void abandon();
  }

  /** The qualified directories that no other live job may write meanwhile. */
  List<String> directories();

  /** In the driver, once the directories are claimed and before any task. */
  void setUp(Configuration conf) throws IOException;

  /** In a task. Parts count from 0 in the dataset's order, which the files' names must keep. */
  Writer<T> open(TaskScope scope, int part) throws Exception;

  /** In the driver, once all input has been read, with a receipt for each part. May be none. */
  void commit(Configuration conf, List<Serializable> receipts) throws IOException;

  /** Removes what was not committed. In any process, and harmless if repeated or after a commit. */
  void abort(Configuration conf) throws IOException;
}
