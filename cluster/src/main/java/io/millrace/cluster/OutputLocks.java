package io.millrace.cluster;

import io.millrace.core.local.PrivateDirectory;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps two embedded engines of one user and machine out of each other's output directories. Each
 * directory stands for one byte of a lock file, which the system unlocks if the process dies.
 */
final class OutputLocks {
  private static final Logger LOG = LoggerFactory.getLogger(OutputLocks.class);

  private final @Nullable FileChannel file;
  private final Map<String, Held> held = new HashMap<>();

  private record Held(FileLock lock, int holders) {}

  OutputLocks(Path home) {
    file = open(home);
  }

  /** Locks all of them or none. */
  synchronized void lockAll(List<String> outputs) throws IOException {
    int locked = 0;
    try {
      for (; locked < outputs.size(); locked++) {
        lock(outputs.get(locked));
      }
    } catch (IOException | RuntimeException e) {
      unlockAll(outputs.subList(0, locked));
      throw e;
    }
  }

  synchronized void unlockAll(List<String> outputs) {
    outputs.forEach(this::unlock);
  }

  /** Jobs of this process may overlap here: it is the jobtracker that tells those apart. */
  private void lock(String output) throws IOException {
    Held before = held.get(output);
    if (before != null) {
      held.put(output, new Held(before.lock, before.holders + 1));
    } else if (file != null) {
      FileLock lock = file.tryLock(position(output), 1, false);
      if (lock == null) {
        throw new org.apache.hadoop.mapred.FileAlreadyExistsException(
            "Output directory " + output + " is being written by a job of another process");
      }
      held.put(output, new Held(lock, 1));
    }
  }

  private void unlock(String output) {
    Held before = held.remove(output);
    if (before == null) {
      return;
    }
    if (before.holders > 1) {
      held.put(output, new Held(before.lock, before.holders - 1));
      return;
    }
    try {
      before.lock.release();
    } catch (IOException e) {
      LOG.warn("Cannot unlock {}: {}", output, e.toString());
    }
  }

  private static long position(String output) {
    long hash = 0;
    for (int i = 0; i < output.length(); i++) {
      hash = (hash + output.charAt(i)) * 0x9e3779b97f4a7c15L;
    }
    return hash >>> 2;
  }

  /** Null for a user with no home to write, or one on a file system that has no locks. */
  private static @Nullable FileChannel open(Path home) {
    try {
      if (home.isAbsolute() && !Files.isDirectory(home)) {
        Files.createDirectories(home, PrivateDirectory.ownerOnly());
      }
      FileChannel file =
          new RandomAccessFile(home.resolve("outputs.lock").toFile(), "rw").getChannel();
      FileLock trial = file.tryLock(Long.MAX_VALUE - 1, 1, true);
      if (trial != null) {
        trial.release();
      }
      return file;
    } catch (IOException e) {
      LOG.debug("Outputs are not locked against other processes", e);
      return null;
    }
  }
}
