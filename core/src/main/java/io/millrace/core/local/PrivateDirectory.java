package io.millrace.core.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;

/** A lasting local directory that only this user can enter. */
public final class PrivateDirectory {
  private PrivateDirectory() {}

  public static FileAttribute<?> ownerOnly() {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
  }

  /** Makes it if need be, within a parent that is known to be this user's. */
  public static Path provide(Path directory) throws IOException {
    Files.createDirectories(directory, ownerOnly());
    UserPrincipal owner = Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS);
    if (!owner.equals(Files.getOwner(directory.getParent()))) {
      throw new IOException(directory + " belongs to " + owner.getName());
    }
    return Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
  }
}
