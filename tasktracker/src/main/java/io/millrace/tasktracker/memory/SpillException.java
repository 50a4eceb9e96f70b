package io.millrace.tasktracker.memory;

import java.io.IOException;
import java.nio.file.Path;

/** Room in memory could not be made, because the local disk took no more. */
final class SpillException extends IOException {
  private static final long serialVersionUID = 1;

  SpillException(Path file, IOException cause) {
    super(
        "Cannot spill to "
            + file
            + ": "
            + cause.getMessage()
            + ". Set mapreduce.cluster.local.dir to a directory with more room",
        cause);
  }
}
