package io.millrace.dataflow.internal.step;

import io.millrace.core.task.PageSource;
import java.io.IOException;

/** Elements that an earlier stage has stored. They can be read any number of times. */
public interface StoredElements {
  /** Their pages from the start, in an order that does not depend on timing. */
  PageSource pages() throws IOException;

  /** Decodes each element and hands it over. */
  void decodeInto(Receiver receiver) throws Exception;
}
