package io.millrace.dataflow.io;

import io.millrace.dataflow.internal.io.Reading;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;

/** Something that {@code Dataflow.read} can read. Its methods are for the engine. */
public interface Source<T> extends Serializable {
  /** A few words for plans and messages, such as {@code CSV in/orders}. */
  String describe();

  /** Finds the input and cuts it up, in the driver, each time an action needs it. */
  List<Split> split(SourcePlanning planning) throws IOException;

  /**
   * About {@code count} small splits, spread evenly over these, whose rows make a fair sample. None
   * if the input cannot be sampled cheaply.
   */
  default List<Split> probes(List<Split> splits, int count) {
    return List.of();
  }

  /** Reads one split, in a task. A task may read many, one after another. */
  void read(Split split, Reading<T> reading) throws Exception;
}
