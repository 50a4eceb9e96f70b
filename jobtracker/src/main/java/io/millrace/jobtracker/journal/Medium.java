package io.millrace.jobtracker.journal;

import java.io.IOException;

/** The one file of a journal. After a power failure only what was synced is sure to be there. */
public interface Medium {
  /** Where it is, for messages. */
  String name();

  /** Negative until the first {@link #replace}. */
  long size() throws IOException;

  /** The range lies within the file. */
  byte[] read(long position, int length) throws IOException;

  void append(byte[] bytes) throws IOException;

  void sync() throws IOException;

  /** Swaps in a new content, all at once and synced. */
  void replace(Iterable<byte[]> pieces) throws IOException;
}
