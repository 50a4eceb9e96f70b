package io.millrace.dataflow.internal.files;

import java.io.Serializable;
import java.util.List;

/**
 * What a finished attempt wrote.
 *
 * @param attempt the name of its folder in the staging folder
 */
record Receipt(int part, String attempt, List<Written> files) implements Serializable {
  /**
   * One complete file.
   *
   * @param folder where it belongs in the target: empty, or partition folders each with its slash
   */
  record Written(String name, String folder, long length) implements Serializable {}
}
