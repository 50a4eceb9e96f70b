package io.millrace.dataflow.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file system as a writer needs it: each call does what it says or throws. Locally, links and
 * {@code .crc} files are entries like any other, and no {@code .crc} file is written.
 */
final class Folders {
  private final FileSystem fs;

  Folders(Path any, Configuration conf) throws IOException {
    this(Locations.fileSystem(any, conf));
  }

  Folders(FileSystem whole) {
    fs = whole instanceof LocalFileSystem local ? local.getRawFileSystem() : whole;
  }

  boolean exists(Path path) throws IOException {
    return Locations.isLocal(path)
        ? Files.exists(Locations.localFile(path).toPath(), LinkOption.NOFOLLOW_LINKS)
        : status(path) != null;
  }

  @Nullable FileStatus status(Path path) throws IOException {
    return Locations.status(fs, path);
  }

  FileStatus[] list(Path folder) throws IOException {
    return fs.listStatus(folder);
  }

  /** All names in a folder, in order. */
  List<String> names(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    if (Locations.isLocal(folder)) {
      Collections.addAll(names, FileUtil.list(Locations.localFile(folder)));
    } else {
      for (FileStatus entry : list(folder)) {
        names.add(entry.getPath().getName());
      }
    }
    Collections.sort(names);
    return names;
  }

  /** Makes a folder and those above it, unless they exist. */
  void create(Path folder) throws IOException {
    if (!fs.mkdirs(folder)) {
      throw new IOException(
          "cannot create " + Locations.show(folder) + ". Check the permissions and free space");
    }
  }

  FSDataOutputStream newFile(Path path) throws IOException {
    return fs.create(path, false);
  }

  byte[] read(Path file) throws IOException {
    try (var in = fs.open(file)) {
      return in.readAllBytes();
    }
  }

  /**
   * Renames to a free name. Hadoop would move into a folder of that name, or fall back on a copy.
   */
  void move(Path from, Path to) throws IOException {
    if (exists(to)) {
      throw new IOException(Locations.show(to) + " is in the way of " + Locations.show(from));
    }
    if (Locations.isLocal(from)) {
      Files.move(
          Locations.localFile(from).toPath(),
          Locations.localFile(to).toPath(),
          StandardCopyOption.ATOMIC_MOVE);
    } else if (!fs.rename(from, to)) {
      throw new IOException("cannot rename " + from + " to " + to);
    }
  }

  /** Removes a file or a whole folder, if it exists. */
  void delete(Path path) throws IOException {
    if (exists(path) && !fs.delete(path, true) && exists(path)) {
      throw new IOException("cannot remove " + Locations.show(path));
    }
  }

  void deleteIfEmpty(Path folder) throws IOException {
    if (exists(folder) && names(folder).isEmpty()) {
      fs.delete(folder, false);
    }
  }

  /** Gives a folder the owner, group and permissions of another. */
  void copyAccess(FileStatus model, Path folder) throws IOException {
    FileStatus now = fs.getFileStatus(folder);
    if (!now.getOwner().equals(model.getOwner()) || !now.getGroup().equals(model.getGroup())) {
      fs.setOwner(folder, model.getOwner(), model.getGroup());
    }
    if (!now.getPermission().equals(model.getPermission())) {
      fs.setPermission(folder, model.getPermission());
    }
  }

  /** Whether this is the home or working directory, or a folder above one, as the root is. */
  boolean holdsHomeOrWork(Path folder) throws IOException {
    for (Path own : List.of(fs.getHomeDirectory(), fs.getWorkingDirectory())) {
      for (Path each = Locations.real(fs.makeQualified(own));
          each != null;
          each = each.getParent()) {
        if (each.toUri().getPath().equals(folder.toUri().getPath())) {
          return true;
        }
      }
    }
    return false;
  }
}
