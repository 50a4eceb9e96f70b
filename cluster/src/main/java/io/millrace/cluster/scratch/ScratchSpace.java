package io.millrace.cluster.scratch;

import io.millrace.cluster.wire.Daemons;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** A process's scratch directories, one for each place that its configurations name. */
public final class ScratchSpace {
  private final Map<Path, ScratchDirectory> byParent = new HashMap<>();
  private boolean closed;

  /** The first call for a place also starts to collect what dead processes left there. */
  public synchronized Path get(Configuration conf) throws IOException {
    if (closed) {
      throw new IOException("No job can start, because the process is exiting");
    }
    Path parent = ScratchDirectory.parent(conf);
    ScratchDirectory known = byParent.get(parent);
    if (known != null) {
      return known.get();
    }
    ScratchDirectory directory = new ScratchDirectory(parent);
    byParent.put(parent, directory);
    Path path = directory.get();
    Daemons.start("scratch collector", new ScratchCollector(path, conf));
    return path;
  }

  /** Refuses all further requests. */
  public synchronized void close() {
    closed = true;
  }

  /** Closes, and removes the directories. */
  public synchronized void delete() {
    close();
    byParent.values().forEach(ScratchDirectory::delete);
  }
}
