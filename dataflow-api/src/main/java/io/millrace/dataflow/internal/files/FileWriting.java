package io.millrace.dataflow.internal.files;

import com.google.common.base.Strings;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.dataflow.internal.io.Writing;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * One write into a folder. Each attempt has a folder of its own in the staging folder. The commit
 * gathers the files that the receipts name in one more, laid out like the target, and publishes it.
 */
public final class FileWriting<T> implements Writing<T> {
  private static final long serialVersionUID = 1;
  private static final int PART_DIGITS = 5;

  private final String target;
  private final String staging;
  private final FileLayout<T> layout;
  private final WriteMode mode;

  private FileWriting(Path target, Path staging, FileLayout<T> layout, WriteMode mode) {
    this.target = target.toUri().toString();
    this.staging = staging.toUri().toString();
    this.layout = layout;
    this.mode = mode;
  }

  /** Checks a write, and changes nothing. */
  public static <T> Writing<T> plan(
      String directory, FileLayout<T> layout, WriteMode mode, Configuration conf, String id)
      throws IOException {
    layout.check();
    if (mode == WriteMode.OVERWRITE_PARTITIONS && layout.keys().isEmpty()) {
      throw new DataflowException(
          "Cannot overwrite partitions of " + directory + " without partitionBy");
    }
    Path path = Locations.real(Locations.resolve(directory, conf));
    Target target = new Target(new Folders(path, conf), path, mode, layout);
    target.check();
    return new FileWriting<>(path, Locations.child(target.stagingArea(), id), layout, mode);
  }

  private static Path path(String uri) {
    return new Path(URI.create(uri));
  }

  private Target target(Folders folders) {
    return new Target(folders, path(target), mode, layout);
  }

  @Override
  public List<String> directories() {
    return List.of(path(target).toString());
  }

  @Override
  public void setUp(Configuration conf) throws IOException {
    Path own = path(staging);
    Folders folders = new Folders(own, conf);
    Target checked = target(folders);
    checked.recover();
    checked.check();
    try {
      // The target is claimed, so anything else that is staged for it belongs to a dead job.
      folders.delete(own.getParent());
      folders.create(own);
    } catch (IOException e) {
      throw new DataflowException(
          "Cannot write " + Locations.show(path(target)) + ": " + e.getMessage(), e);
    }
  }

  @Override
  public Writer<T> open(TaskScope scope, int part) throws IOException {
    AttemptFiles<T> files = new AttemptFiles<>(path(staging), layout, part, scope);
    return layout.keys().isEmpty()
        ? new SingleFileWriter<>(files, part)
        : new PartitionedWriter<>(files, layout, scope);
  }

  @Override
  public void commit(Configuration conf, List<Serializable> receipts) throws IOException {
    Path own = path(staging);
    Folders folders = new Folders(own, conf);
    if (!folders.exists(own)) {
      throw new IOException("Cannot commit: " + Locations.show(own) + " has been removed");
    }
    List<Serializable> parts = receipts;
    if (parts.isEmpty() && layout.keys().isEmpty()) {
      AttemptFiles<T> files = new AttemptFiles<>(own, layout, 0, new DriverScope(conf));
      parts = List.of(new SingleFileWriter<>(files, 0).finish());
    }
    Path ready = Locations.child(own, "ready");
    folders.create(ready);
    gather(parts, folders, ready);
    folders.newFile(Locations.child(ready, Target.SUCCESS)).close();
    target(folders).publish(ready);
    try {
      abort(conf);
    } catch (IOException e) {
      LoggerFactory.getLogger(FileWriting.class).warn("Committed, but {}", e.getMessage());
    }
  }

  private void gather(List<Serializable> receipts, Folders folders, Path ready) throws IOException {
    int digits = Math.max(PART_DIGITS, Integer.toString(receipts.size() - 1).length());
    Set<String> created = new HashSet<>();
    for (Serializable each : receipts) {
      Receipt receipt = (Receipt) each;
      if (receipt.files().isEmpty()) {
        continue;
      }
      Path attempt = Locations.child(ready.getParent(), receipt.attempt());
      Map<String, Long> lengths = new HashMap<>();
      for (FileStatus file : folders.exists(attempt) ? folders.list(attempt) : new FileStatus[0]) {
        lengths.put(file.getPath().getName(), file.getLen());
      }
      String number = Strings.padStart(Integer.toString(receipt.part()), digits, '0');
      for (Receipt.Written file : receipt.files()) {
        Path written = Locations.child(attempt, file.name());
        if (lengths.getOrDefault(file.name(), -1L) != file.length()) {
          throw new IOException(
              "Cannot commit part "
                  + receipt.part()
                  + ": "
                  + Locations.show(written)
                  + " is missing, or no longer has "
                  + file.length()
                  + " bytes");
        }
        createOnce(file.folder(), created, folders, ready);
        folders.move(
            written, Locations.child(ready, file.folder() + "part-" + number + layout.extension()));
      }
    }
  }

  private static void createOnce(String folder, Set<String> created, Folders folders, Path ready)
      throws IOException {
    for (int end = folder.indexOf('/'); end >= 0; end = folder.indexOf('/', end + 1)) {
      String name = folder.substring(0, end);
      if (created.add(name)) {
        Path path = Locations.child(ready, name);
        if (folders.exists(path)) {
          throw new DataflowException(
              "This file system cannot tell the partition " + name + " from another like it");
        }
        folders.create(path);
      }
    }
  }

  @Override
  public void abort(Configuration conf) throws IOException {
    Path own = path(staging);
    Folders folders = new Folders(own, conf);
    // Moved first, so that a commit that is still running cannot publish half-deleted files.
    Path doomed = Locations.child(own.getParent(), own.getName() + ".aborted");
    folders.delete(doomed);
    if (folders.exists(own)) {
      folders.move(own, doomed);
      folders.delete(doomed);
    }
    folders.deleteIfEmpty(own.getParent());
  }
}
