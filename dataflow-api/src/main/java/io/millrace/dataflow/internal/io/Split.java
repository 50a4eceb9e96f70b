package io.millrace.dataflow.internal.io;

import java.io.Serializable;
import java.util.List;

/** A part of a source, which is one partition of its dataset. */
public interface Split extends Serializable {
  /** About how many bytes it holds once it is decompressed. */
  long bytes();

  /** The machines that hold it; none if it is equally near to all. */
  List<String> hosts();
}
