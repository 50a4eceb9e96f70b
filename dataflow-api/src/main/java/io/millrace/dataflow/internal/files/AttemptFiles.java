package io.millrace.dataflow.internal.files;

import io.millrace.core.task.TaskContext;
import io.millrace.dataflow.internal.codec.Codec;
import io.millrace.dataflow.internal.io.TaskScope;
import java.io.IOError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/** The files of one attempt, side by side in a folder that no other attempt uses. */
final class AttemptFiles<T> {
  private final Folders folders;
  private final Path directory;
  private final FileLayout<T> layout;
  private final int part;
  private final TaskScope scope;
  private final List<FSDataOutputStream> open = new ArrayList<>();
  private final List<Receipt.Written> written = new ArrayList<>();
  private int created;

  AttemptFiles(Path staging, FileLayout<T> layout, int part, TaskScope scope) throws IOException {
    this.folders = new Folders(staging, scope.configuration());
    this.layout = layout;
    this.part = part;
    this.scope = scope;
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    directory = Locations.child(staging, "part-" + part + "-" + unique);
  }

  boolean isLocal() {
    return Locations.isLocal(directory);
  }

  /** Starts the file for a folder of the target, which may use all the attempt's memory. */
  OpenFile create(String folder) throws IOException {
    return create(folder, scope.memory());
  }

  OpenFile create(String folder, long memory) throws IOException {
    // An attempt that outlives its job would otherwise make the staging folder again.
    if (!folders.exists(directory.getParent())) {
      throw new IOException(
          "The write is over: " + Locations.show(directory.getParent()) + " has been removed");
    }
    Path path = Locations.child(directory, Integer.toString(created++));
    FSDataOutputStream stream = folders.newFile(path);
    open.add(stream);
    return new OpenFile(path, folder, stream, layout.open(stream, new Share(scope, memory)));
  }

  /** For the files that have been closed. */
  Receipt receipt() {
    return new Receipt(part, directory.getName(), written);
  }

  /** Drops all files. What cannot be removed now goes with the staging folder. */
  void abandon() {
    for (FSDataOutputStream stream : open) {
      try {
        stream.close();
      } catch (IOException | IOError e) {
        LoggerFactory.getLogger(AttemptFiles.class).debug("Closing an abandoned file", e);
      }
    }
    open.clear();
    try {
      folders.delete(directory);
    } catch (IOException e) {
      LoggerFactory.getLogger(AttemptFiles.class).debug("Removing abandoned files", e);
    }
  }

  /** A file whose failures name it. */
  final class OpenFile {
    private final Path path;
    private final String folder;
    private final FSDataOutputStream stream;
    private final FileWriter.Rows<T> rows;

    private OpenFile(Path path, String folder, FSDataOutputStream stream, FileWriter.Rows<T> rows) {
      this.path = path;
      this.folder = folder;
      this.stream = stream;
      this.rows = rows;
    }

    void write(T row) throws IOException {
      try {
        rows.write(row);
      } catch (IOException e) {
        throw named(e);
      }
    }

    void close() throws IOException {
      try {
        rows.close();
      } catch (IOException e) {
        throw named(e);
      }
      open.remove(stream);
      written.add(new Receipt.Written(path.getName(), folder, stream.getPos()));
    }

    private IOException named(IOException e) {
      return new IOException("Cannot write " + Locations.show(path) + ": " + e.getMessage(), e);
    }
  }

  /** A scope with a part of its memory. */
  private record Share(TaskScope whole, long memory) implements TaskScope {
    @Override
    public TaskContext task() {
      return whole.task();
    }

    @Override
    public Configuration configuration() {
      return whole.configuration();
    }

    @Override
    public Codec newCodec() {
      return whole.newCodec();
    }
  }
}
