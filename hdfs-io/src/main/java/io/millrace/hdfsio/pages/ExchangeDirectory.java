package io.millrace.hdfsio.pages;

import io.millrace.core.tracker.AttemptId;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;

/** The private directory of one job's materialized pages. Safe for many threads. */
public final class ExchangeDirectory implements Closeable {
  static final int MARK = 'M' << 24 | 'R' << 16 | 'P' << 8 | 1;
  static final int TRAILER_SIZE = 8;

  private static final FsPermission PRIVATE = FsPermission.createImmutable((short) 0700);
  private static final int BUFFER_SIZE = 64 << 10;

  private final Path directory;
  private final FileSystem owner;
  private final FileSystem files;
  private final boolean local;
  private boolean made;

  public ExchangeDirectory(String path, Configuration conf) throws IOException {
    directory = new Path(path);
    // Even newInstance would put it in the cache, to be closed when the calling attempt ends.
    Configuration uncached = new Configuration(conf);
    uncached.setBoolean("fs." + directory.toUri().getScheme() + ".impl.disable.cache", true);
    owner = directory.getFileSystem(uncached);
    local = owner instanceof LocalFileSystem;
    // Frames carry their own checksums.
    files = owner instanceof LocalFileSystem checksummed ? checksummed.getRaw() : owner;
  }

  public PageFileWriter create(int output, AttemptId producer, int partitions) throws IOException {
    make();
    Path file = file(output, producer);
    // Compressing costs more than a local write, and less than a replicated one.
    return new PageFileWriter(
        file, files.create(file, false, BUFFER_SIZE), producer, partitions, !local);
  }

  public PageFileReader open(int output, AttemptId producer, int firstPartition, int endPartition)
      throws IOException {
    return new PageFileReader(
        files, file(output, producer), producer, firstPartition, endPartition);
  }

  /** Removes one producer's file, if it is there. */
  public void delete(int output, AttemptId producer) throws IOException {
    files.delete(file(output, producer), false);
  }

  /** A file that holds something other than pages. */
  public OutputStream createFile(String name) throws IOException {
    make();
    return owner.create(new Path(directory, name), false, BUFFER_SIZE);
  }

  public InputStream openFile(String name) throws IOException {
    return owner.open(new Path(directory, name), BUFFER_SIZE);
  }

  public void deleteFile(String name) throws IOException {
    owner.delete(new Path(directory, name), false);
  }

  /** Removes every file of the job. */
  public void delete() throws IOException {
    if (!files.delete(directory, true) && files.exists(directory)) {
      throw new IOException("Cannot delete " + directory);
    }
  }

  @Override
  public void close() throws IOException {
    owner.close();
  }

  private Path file(int output, AttemptId producer) {
    return new Path(directory, "output" + output + "-" + producer.task() + "-" + producer.number());
  }

  private synchronized void make() throws IOException {
    if (made) {
      return;
    }
    files.mkdirs(directory.getParent());
    FileSystem.mkdirs(files, directory, PRIVATE);
    FileStatus status = files.getFileStatus(directory);
    String user =
        local
            ? Files.getOwner(java.nio.file.Path.of(directory.getParent().toUri())).getName()
            : UserGroupInformation.getCurrentUser().getShortUserName();
    if (!status.getOwner().equals(user)) {
      throw new IOException(directory + " belongs to " + status.getOwner() + ", not to " + user);
    }
    made = true;
  }
}
