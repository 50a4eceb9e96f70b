package io.millrace.hdfsio.local;

import io.millrace.core.settings.Settings;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.Progressable;

/**
 * A {@link LocalFileSystem} that starts no processes, and checksums whole buffers at a time. It
 * reads and writes the same {@code .crc} files.
 *
 * <p>A failing or full disk raises an {@link IOError} that names the file. Hadoop raises an error
 * there too, so that code which swallows an {@link IOException} cannot lose data unnoticed.
 */
public final class FastLocalFileSystem extends LocalFileSystem {
  private static final String IMPLEMENTATION_KEY = "fs.file.impl";

  private final NioFileSystem raw;
  private final AtomicInteger openOutputs = new AtomicInteger();
  private boolean fastStreams;
  private boolean writeChecksums = true;

  public FastLocalFileSystem() {
    this(new NioFileSystem());
  }

  private FastLocalFileSystem(NioFileSystem raw) {
    super(raw);
    this.raw = raw;
  }

  /** Makes this class serve {@code file:} paths on Unix, unless the user has named another. */
  public static void install(Configuration conf) {
    String named = conf.getTrimmed(IMPLEMENTATION_KEY, "");
    if ((named.isEmpty() || named.equals(LocalFileSystem.class.getName()))
        && FileSystems.getDefault().supportedFileAttributeViews().contains("unix")) {
      conf.set(IMPLEMENTATION_KEY, FastLocalFileSystem.class.getName());
    }
  }

  /**
   * Makes each name in the working directory lead to its target, as a symbolic link would, for this
   * instance and its raw file system alone. Deleting a link leaves its target alone.
   */
  public void setLinks(Map<String, java.nio.file.Path> links) {
    raw.setLinks(links);
  }

  @Override
  public void initialize(java.net.URI name, Configuration conf) throws IOException {
    super.initialize(name, conf);
    fastStreams = Settings.FAST_PATHS.get(conf);
  }

  @Override
  public boolean exists(Path path) throws IOException {
    return raw.exists(path);
  }

  /** Hadoop's takes a colon in the name for the end of a scheme. */
  @Override
  public Path getChecksumFile(Path file) {
    return new Path(file.getParent(), "./." + file.getName() + ".crc");
  }

  @Override
  public void setWriteChecksum(boolean writeChecksum) {
    super.setWriteChecksum(writeChecksum);
    writeChecksums = writeChecksum;
  }

  /** Leaves the file where it is. Hadoop would move it to a {@code bad_files} directory. */
  @Override
  public boolean reportChecksumFailure(
      Path path, FSDataInputStream in, long inPos, FSDataInputStream sums, long sumsPos) {
    return false;
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    File file = pathToFile(path);
    if (!fastStreams) {
      return new FSDataInputStream(new ExplainedInput(super.open(path, bufferSize), file));
    }
    try {
      return new FSDataInputStream(
          new BufferedInput(new VerifiedFile(file, getVerifyChecksum(), raw.statistics())));
    } catch (FileNotFoundException e) {
      throw file.exists() ? e : UnixFiles.notFound(path, e);
    }
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress)
      throws IOException {
    if (!fastStreams || !writeChecksums) {
      return super.create(
          path, permission, overwrite, bufferSize, replication, blockSize, progress);
    }
    Path parent = path.getParent();
    if (parent != null && !pathToFile(parent).isDirectory() && !mkdirs(parent)) {
      throw new IOException("Mkdirs failed to create " + parent);
    }
    if (!overwrite && exists(path)) {
      throw new FileAlreadyExistsException("File already exists: " + path);
    }
    File file = pathToFile(path);
    OutputStream data = raw.create(file, permission);
    try {
      OutputStream sums = raw.create(ChecksumFile.of(file), permission);
      return new SummedOutput(data, sums, getBytesPerSum(), raw.statistics(), openOutputs)
          .asDataStream();
    } catch (IOException e) {
      IOUtils.closeStream(data);
      throw e;
    }
  }
}
