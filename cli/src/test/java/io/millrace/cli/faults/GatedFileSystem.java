package io.millrace.cli.faults;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Local files under {@code gated:}. Its steps are named by a verb and a path. */
public final class GatedFileSystem extends RawLocalFileSystem {
  @Override
  public URI getUri() {
    return URI.create("gated:///");
  }

  @Override
  public String getScheme() {
    return "gated";
  }

  private void pass(String verb, Path path) throws IOException {
    Gate.of(getConf()).pass(verb + " " + pathToFile(path));
  }

  @Override
  public boolean exists(Path path) throws IOException {
    pass("exists", path);
    return pathToFile(path).exists();
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    pass("list", path);
    return super.listStatus(path);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    pass("rename", source);
    boolean renamed = pathToFile(source).renameTo(pathToFile(target));
    pass("renamed", source);
    return renamed;
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException("File " + path + " does not exist");
    }
    long modified = file.lastModified();
    String user = System.getProperty("user.name");
    return new FileStatus(
        file.length(),
        file.isDirectory(),
        1,
        1 << 25,
        modified,
        0,
        null,
        user,
        user,
        makeQualified(path));
  }

  /** Hadoop would fork for it. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, FsPermission permission) throws IOException {
    return new BufferedOutputStream(new GatedOutput(path), 64 << 10);
  }

  /** Loses its content when a step is refused, as a disk that had only buffered it would. */
  private final class GatedOutput extends FileOutputStream {
    private final Path path;

    GatedOutput(Path path) throws IOException {
      super(pathToFile(path));
      this.path = path;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      step("write");
      super.write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
      step("flush");
    }

    @Override
    public void close() throws IOException {
      if (getFD().valid()) {
        try {
          step("close");
        } finally {
          super.close();
        }
      }
    }

    private void step(String verb) throws IOException {
      try {
        pass(verb, path);
      } catch (IOException e) {
        if (Gate.FULL.equals(e.getMessage())) {
          Files.write(pathToFile(path).toPath(), new byte[0]);
        }
        throw e;
      }
    }
  }
}
