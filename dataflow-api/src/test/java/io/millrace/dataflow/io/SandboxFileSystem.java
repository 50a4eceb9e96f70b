package io.millrace.dataflow.io;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** {@code sandbox://NAME/}: a file system within a temporary folder, whose calls can be failed. */
public final class SandboxFileSystem extends RawLocalFileSystem {
  /** Told of each call before it happens, such as {@code rename /a /b} or {@code close /a}. */
  interface Faults {
    void before(String call) throws IOException;
  }

  private URI uri = URI.create("sandbox:///");
  private File root = new File("/nonexistent");
  private Faults faults = call -> {};
  private Consumer<String> listings = folder -> {};

  /** Makes one the configuration's default file system. */
  static SandboxFileSystem install(Configuration conf, File root) throws IOException {
    conf.set("fs.sandbox.impl", SandboxFileSystem.class.getName());
    FileSystem.setDefaultUri(conf, "sandbox://" + root.getParentFile().getName() + root.getName());
    SandboxFileSystem fs = (SandboxFileSystem) FileSystem.get(conf);
    fs.root = root;
    return fs;
  }

  void inject(Faults next) {
    faults = next;
  }

  void onListing(Consumer<String> listener) {
    listings = listener;
  }

  @Override
  public void initialize(URI name, Configuration conf) throws IOException {
    uri = URI.create("sandbox://" + name.getAuthority());
    super.initialize(name, conf);
  }

  @Override
  public URI getUri() {
    return uri;
  }

  @Override
  protected Path getInitialWorkingDirectory() {
    return new Path("sandbox://any/projects/current");
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(new Path(uri + "/"), "/projects/current");
  }

  @Override
  public Path getHomeDirectory() {
    return makeQualified(new Path("/users/me"));
  }

  @Override
  public File pathToFile(Path path) {
    return new File(root, makeQualified(path).toUri().getPath());
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    File file = pathToFile(path);
    if (!file.exists()) {
      throw new FileNotFoundException(path.toString());
    }
    return new FileStatus(
        file.length(), file.isDirectory(), 1, 1 << 20, file.lastModified(), makeQualified(path));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    listings.accept(path.toUri().getPath());
    String[] names = pathToFile(path).list();
    if (names == null) {
      return new FileStatus[] {getFileStatus(path)};
    }
    Arrays.sort(names);
    FileStatus[] entries = new FileStatus[names.length];
    for (int i = 0; i < names.length; i++) {
      entries[i] = getFileStatus(new Path(path, "./" + names[i]));
    }
    return entries;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    faults.before("rename " + from.toUri().getPath() + " " + to.toUri().getPath());
    return pathToFile(from).renameTo(pathToFile(to));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    faults.before("delete " + path.toUri().getPath());
    return super.delete(path, recursive);
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File folder, @Nullable FsPermission permission)
      throws IOException {
    if (!folder.exists()) {
      faults.before("mkdir " + path.toUri().getPath());
    }
    return folder.mkdir();
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, @Nullable FsPermission permission) throws IOException {
    String name = path.toUri().getPath();
    faults.before("create " + name);
    return new FilterOutputStream(new FileOutputStream(pathToFile(path))) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        faults.before("write " + name);
        out.write(bytes, offset, length);
      }

      @Override
      public void flush() throws IOException {
        faults.before("flush " + name);
      }

      @Override
      public void close() throws IOException {
        out.close();
        faults.before("close " + name);
      }
    };
  }
}
