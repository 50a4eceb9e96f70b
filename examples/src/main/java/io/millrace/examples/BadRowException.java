package io.millrace.examples;

import java.io.IOException;

/** What is wrong with a row of a table. Whoever reads the file adds where. */
final class BadRowException extends IOException {
  private static final long serialVersionUID = 1;

  BadRowException(String problem) {
    super(problem);
  }
}
