package io.millrace.hdfsio.local;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSLinkResolver;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The raw local file system, with system calls where Hadoop runs {@code chmod} or {@code ls}. */
final class NioFileSystem extends RawLocalFileSystem {
  private volatile Links links = new Links(Map.of());
  private long blockSize;

  @Override
  public void initialize(java.net.URI uri, Configuration conf) throws IOException {
    super.initialize(uri, conf);
    blockSize = getDefaultBlockSize(getWorkingDirectory());
  }

  Statistics statistics() {
    return statistics;
  }

  void setLinks(Map<String, java.nio.file.Path> targets) {
    links = new Links(targets);
  }

  private File workingDirectory() {
    return super.pathToFile(getWorkingDirectory());
  }

  /** The name of a file relative to the working directory, if it could be that of a link. */
  private String linkName(File file) {
    return links.isEmpty() ? "" : Links.relativeName(workingDirectory(), file);
  }

  private File follow(File file) {
    File target = links.resolve(linkName(file));
    return target == null ? file : target;
  }

  @Override
  public File pathToFile(Path path) {
    return follow(super.pathToFile(path));
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    try {
      return status(super.pathToFile(path));
    } catch (IOException | InvalidPathException e) {
      throw UnixFiles.notFound(path, e);
    }
  }

  private FileStatus status(File file) throws IOException {
    return UnixFiles.status(follow(file), new Path("file", "", file.getPath()), blockSize);
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    File directory = super.pathToFile(path);
    File target = follow(directory);
    if (!target.isDirectory()) {
      return new FileStatus[] {getFileStatus(path)};
    }
    Set<String> names = new LinkedHashSet<>(Arrays.asList(FileUtil.list(target)));
    if (directory.equals(workingDirectory())) {
      names.addAll(links.names());
    }
    List<FileStatus> statuses = new ArrayList<>(names.size());
    for (String name : names) {
      File child = new File(directory, name);
      try {
        statuses.add(status(child));
      } catch (IOException | InvalidPathException e) {
        // As in Hadoop, a dangling link or a file that has just been deleted is not listed.
        LOG.debug("Not listing {}", child, e);
      }
    }
    return statuses.toArray(new FileStatus[0]);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    String name = linkName(super.pathToFile(path));
    return links.remove(name) || super.delete(path, recursive);
  }

  @Override
  public boolean rename(Path source, Path target) throws IOException {
    links.remove(linkName(super.pathToFile(target)));
    String name = linkName(super.pathToFile(source));
    if (links.contains(name)) {
      return FileUtil.copy(this, source, this, target, false, getConf()) && links.remove(name);
    }
    return super.rename(source, target);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    try {
      UnixFiles.setPermission(pathToFile(path), permission);
    } catch (NoSuchFileException e) {
      throw UnixFiles.notFound(path, e);
    }
  }

  @Override
  public void setOwner(Path path, @Nullable String user, @Nullable String group)
      throws IOException {
    UnixFiles.setOwner(pathToFile(path), user, group);
  }

  @Override
  protected boolean mkOneDirWithMode(Path path, File directory, @Nullable FsPermission permission)
      throws IOException {
    boolean made = directory.mkdir();
    if (made) {
      applyMasked(directory, permission == null ? FsPermission.getDirDefault() : permission);
    }
    return made;
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path path, boolean append, @Nullable FsPermission permission) throws IOException {
    File file = pathToFile(path);
    return append ? new FileOutput(file, true) : create(file, permission);
  }

  /** An unbuffered stream to a new or emptied file. */
  OutputStream create(File file, @Nullable FsPermission permission) throws IOException {
    OutputStream out = new FileOutput(file, false);
    try {
      applyMasked(file, permission == null ? FsPermission.getFileDefault() : permission);
      return out;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(out);
      throw e;
    }
  }

  private void applyMasked(File file, FsPermission permission) throws IOException {
    UnixFiles.setPermission(file, permission.applyUMask(FsPermission.getUMask(getConf())));
  }

  @Override
  public void createSymlink(Path target, Path link, boolean createParent) throws IOException {
    if (!areSymlinksEnabled()) {
      throw new UnsupportedOperationException("Symlinks not supported");
    }
    String scheme = target.toUri().getScheme();
    if (scheme != null && !scheme.equals("file")) {
      throw new IOException("Unable to create symlink to non-local file system: " + target);
    }
    if (createParent) {
      mkdirs(link.getParent());
    }
    Files.createSymbolicLink(
        pathToFile(link).toPath(), java.nio.file.Path.of(target.toUri().getPath()));
  }

  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    Path target = readLink(path);
    if (target == null) {
      return getFileStatus(path);
    }
    FileStatus status =
        exists(path)
            ? getFileStatus(path)
            : new FileStatus(0, false, 0, 0, 0, 0, FsPermission.getDefault(), "", "", path);
    return new FileStatus(
        status.getLen(),
        false,
        status.getReplication(),
        status.getBlockSize(),
        status.getModificationTime(),
        status.getAccessTime(),
        status.getPermission(),
        status.getOwner(),
        status.getGroup(),
        FSLinkResolver.qualifySymlinkTarget(getUri(), path, target),
        path);
  }

  @Override
  public Path getLinkTarget(Path path) throws IOException {
    Path target = readLink(path);
    return target != null ? target : getFileStatus(path).getSymlink();
  }

  /** As in Hadoop, a path with a scheme is never taken for a link. */
  private static @Nullable Path readLink(Path path) throws IOException {
    java.nio.file.Path link = java.nio.file.Path.of(path.toString());
    return Files.isSymbolicLink(link) ? new Path(Files.readSymbolicLink(link).toString()) : null;
  }
}
