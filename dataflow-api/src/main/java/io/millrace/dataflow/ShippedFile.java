package io.millrace.dataflow;

import com.google.common.io.ByteSource;
import io.millrace.dataflow.internal.run.RunningTask;
import io.millrace.dataflow.internal.ship.Cargo;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.hadoop.fs.FileSystem;

/** A file of which each tasktracker gets a local copy, for functions to read. */
public final class ShippedFile implements Serializable {
  private static final long serialVersionUID = 1;

  private final Cargo cargo;
  private final String name;

  ShippedFile(FileSystem files, org.apache.hadoop.fs.Path original) {
    name = original.getName();
    cargo =
        new Cargo(
            new ByteSource() {
              @Override
              public InputStream openStream() throws IOException {
                return files.open(original);
              }
            });
  }

  /** The copy, which has the original's name. Only for functions, which must not change it. */
  public Path path() throws IOException {
    RunningTask running = RunningTask.current();
    Path directory = running.task().jobDirectory().resolve(cargo.id());
    Path copy = directory.resolve(name);
    if (!Files.exists(copy)) {
      Files.createDirectories(directory);
      Path partial = directory.resolveSibling(cargo.id() + "." + running.task().attempt());
      try (InputStream in = cargo.open(running.depot())) {
        Files.copy(in, partial, StandardCopyOption.REPLACE_EXISTING);
      }
      Files.move(partial, copy, StandardCopyOption.ATOMIC_MOVE);
    }
    return copy;
  }
}
