package io.millrace.cluster.scratch;

import io.millrace.core.local.OwnerLock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.slf4j.LoggerFactory;

/** Removes this user's scratch directories whose processes have died. */
final class ScratchCollector implements Runnable {
  private final Path own;
  private final Configuration conf;

  ScratchCollector(Path own, Configuration conf) {
    this.own = own;
    this.conf = conf;
  }

  @Override
  public void run() {
    Set<Path> parents = new LinkedHashSet<>();
    parents.add(own.getParent());
    parents.add(ScratchDirectory.temporary());
    for (Path parent : parents) {
      String[] names = parent.toFile().list();
      for (String name : names == null ? new String[0] : names) {
        if (name.startsWith(ScratchDirectory.PREFIX) && !own.endsWith(name)) {
          collect(parent.resolve(name));
        }
      }
    }
  }

  private void collect(Path directory) {
    try {
      if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))
          && Files.exists(directory.resolve(OwnerLock.FILE))) {
        try (OwnerLock lock = OwnerLock.tryTake(directory)) {
          if (lock != null) {
            delete(directory);
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(ScratchCollector.class).debug("Cannot collect {}", directory, e);
    }
  }

  /** The notes go last of all but the lock, so that an unreachable file system is tried again. */
  private void delete(Path directory) throws IOException {
    List<File> notes = new ArrayList<>();
    for (File file : FileUtil.listFiles(directory.toFile())) {
      if (file.getName().endsWith(ExchangeNote.SUFFIX)) {
        notes.add(file);
      } else if (!file.getName().equals(OwnerLock.FILE)) {
        FileUtil.fullyDelete(file);
      }
    }
    boolean done = true;
    for (File note : notes) {
      done &= ExchangeNote.deleteTarget(note.toPath(), conf);
    }
    if (done) {
      FileUtil.fullyDelete(directory.toFile());
    }
  }
}
