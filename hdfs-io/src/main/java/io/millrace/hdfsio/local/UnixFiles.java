package io.millrace.hdfsio.local;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOError;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.security.Principal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Reads and changes the modes and owners of files. */
final class UnixFiles {
  private static final String ATTRIBUTES = "unix:size,lastModifiedTime,lastAccessTime,mode,uid,gid";
  private static final int TYPE_BITS = 0170000;
  private static final int DIRECTORY = 0040000;
  private static final int SET_ID_BITS = 06000;
  private static final int PERMISSION_BITS = 01777;

  // Finding a name reads /etc/passwd or asks a directory service.
  private static final Map<Object, String> USERS = new ConcurrentHashMap<>();
  private static final Map<Object, String> GROUPS = new ConcurrentHashMap<>();

  private UnixFiles() {}

  /** The status of a file, which is to be known as {@code path}, from one system call. */
  static FileStatus status(File file, Path path, long blockSize) throws IOException {
    java.nio.file.Path location = file.toPath();
    Map<String, Object> stat = Files.readAttributes(location, ATTRIBUTES);
    int mode = (Integer) field(stat, "mode");
    return new FileStatus(
        (Long) field(stat, "size"),
        isDirectory(mode),
        1,
        blockSize,
        ((FileTime) field(stat, "lastModifiedTime")).toMillis(),
        ((FileTime) field(stat, "lastAccessTime")).toMillis(),
        new FsPermission((short) (mode & PERMISSION_BITS)),
        name(USERS, field(stat, "uid"), location, "unix:owner"),
        name(GROUPS, field(stat, "gid"), location, "unix:group"),
        path);
  }

  private static Object field(Map<String, Object> stat, String name) {
    return requireNonNull(stat.get(name));
  }

  private static boolean isDirectory(int mode) {
    return (mode & TYPE_BITS) == DIRECTORY;
  }

  private static String name(
      Map<Object, String> known, Object id, java.nio.file.Path file, String attribute)
      throws IOException {
    String name = known.get(id);
    if (name == null) {
      name = ((Principal) Files.getAttribute(file, attribute)).getName();
      known.put(id, name);
    }
    return name;
  }

  /** Like the {@code chmod} command, this lets a directory go on handing down its group. */
  static void setPermission(File file, FsPermission permission) throws IOException {
    int mode = (Integer) Files.getAttribute(file.toPath(), "unix:mode");
    int wanted =
        (permission.toShort() & PERMISSION_BITS) | (isDirectory(mode) ? mode & SET_ID_BITS : 0);
    if (wanted != (mode & ~TYPE_BITS)) {
      Files.setAttribute(file.toPath(), "unix:mode", wanted);
    }
  }

  static void setOwner(File file, @Nullable String user, @Nullable String group)
      throws IOException {
    if (user == null && group == null) {
      throw new IOException("username == null && groupname == null");
    }
    UserPrincipalLookupService names = FileSystems.getDefault().getUserPrincipalLookupService();
    PosixFileAttributeView view =
        Files.getFileAttributeView(file.toPath(), PosixFileAttributeView.class);
    if (user != null) {
      view.setOwner(names.lookupPrincipalByName(user));
    }
    if (group != null) {
      view.setGroup(names.lookupPrincipalByGroupName(group));
    }
  }

  static FileNotFoundException notFound(Path path, Exception cause) {
    FileNotFoundException missing = new FileNotFoundException("File " + path + " does not exist");
    missing.addSuppressed(cause);
    return missing;
  }

  static IOError diskFailure(String action, File file, IOException cause) {
    return new IOError(
        new IOException("Cannot " + action + " " + file + ": " + cause.getMessage(), cause));
  }
}
