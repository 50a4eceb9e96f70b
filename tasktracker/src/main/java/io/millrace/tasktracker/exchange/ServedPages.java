package io.millrace.tasktracker.exchange;

import java.io.IOException;

/** The answer to a {@link PageRequest}, whose producer may still run. */
public interface ServedPages {
  /** Sends each page as it comes, and returns their number once the producer has finished. */
  int sendTo(PageOutlet outlet) throws IOException, InterruptedException;

  /** Afterwards, sends the following partitions for which the request has room. */
  default void sendAhead(PageOutlet outlet) throws IOException {}
}
