package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.io.Writing;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/** Somewhere that a dataset can be written. Its methods are for the engine. */
public interface Sink<T> {
  /** A few words for plans and messages, such as {@code CSV out/orders}. */
  String describe();

  /**
   * Checks the target, in the driver, before any task runs. Changes nothing yet.
   *
   * @param id unique among all writes, and usable in a file name
   */
  Writing<T> plan(Configuration conf, String id) throws IOException;
}
