package io.millrace.cluster;

import io.millrace.core.settings.HadoopDefaults;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** A local directory that only this process's user can enter, for staging and spills. */
final class ScratchDirectory {
  private final Path parent;
  private final Path path;
  private @Nullable UserPrincipal owner;

  ScratchDirectory(Path parent) {
    this.parent = parent;
    long unique = ThreadLocalRandom.current().nextLong() >>> 1;
    path = parent.resolve("millrace-" + Long.toString(unique, Character.MAX_RADIX));
  }

  /** Hadoop's first local directory if the user chose one, and otherwise Java's temporary one. */
  static Path parent(Configuration conf) {
    boolean chosen =
        !HadoopDefaults.applyTo(conf, MRConfig.LOCAL_DIR)
            || !HadoopDefaults.applyTo(conf, "hadoop.tmp.dir");
    String[] directories = conf.getTrimmedStrings(MRConfig.LOCAL_DIR);
    String directory =
        chosen && directories.length > 0
            ? new org.apache.hadoop.fs.Path(directories[0]).toUri().getPath()
            : System.getProperty("java.io.tmpdir");
    return Path.of(directory).toAbsolutePath().normalize();
  }

  static FileAttribute<?> ownerOnly() {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
  }

  /** The directory, made again if a cleaner of temporary files has removed it. */
  synchronized Path get() throws IOException {
    try {
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      if (owner == null || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        Files.createDirectory(path, ownerOnly());
        owner = Files.getOwner(path, LinkOption.NOFOLLOW_LINKS);
      } else if (!owner.equals(Files.getOwner(path, LinkOption.NOFOLLOW_LINKS))) {
        throw new FileAlreadyExistsException(path.toString(), null, "it belongs to someone else");
      }
      return path;
    } catch (IOException e) {
      throw new IOException(
          "Cannot make a scratch directory in "
              + parent
              + ": "
              + e
              + ". Set "
              + MRConfig.LOCAL_DIR
              + " to a directory that you can write",
          e);
    }
  }

  synchronized void delete() {
    if (owner != null) {
      FileUtil.fullyDelete(path.toFile());
    }
  }
}
