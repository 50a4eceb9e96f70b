package io.millrace.cluster.scratch;

import io.millrace.core.local.OwnerLock;
import io.millrace.core.local.PrivateDirectory;
import io.millrace.core.settings.HadoopDefaults;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.MRConfig;
import org.jspecify.annotations.Nullable;

/** A local directory that only this process's user can enter, for staging and spills. */
public final class ScratchDirectory {
  static final String PREFIX = "millrace-";

  private final Path parent;
  private final Path path;
  private @Nullable UserPrincipal owner;
  private @Nullable OwnerLock lock;

  public ScratchDirectory(Path parent) {
    this.parent = parent;
    long unique = ThreadLocalRandom.current().nextLong() >>> 1;
    path = parent.resolve(PREFIX + Long.toString(unique, Character.MAX_RADIX));
  }

  /** Hadoop's first local directory if the user chose one, and otherwise Java's temporary one. */
  static Path parent(Configuration conf) {
    boolean chosen =
        !HadoopDefaults.applyTo(conf, MRConfig.LOCAL_DIR)
            || !HadoopDefaults.applyTo(conf, "hadoop.tmp.dir");
    String[] directories = conf.getTrimmedStrings(MRConfig.LOCAL_DIR);
    return chosen && directories.length > 0
        ? absolute(new org.apache.hadoop.fs.Path(directories[0]).toUri().getPath())
        : temporary();
  }

  /** Java's temporary directory. */
  public static Path temporary() {
    return absolute(System.getProperty("java.io.tmpdir"));
  }

  private static Path absolute(String path) {
    return Path.of(path).toAbsolutePath().normalize();
  }

  /** The directory, made again if a cleaner of temporary files has removed it. */
  public synchronized Path get() throws IOException {
    try {
      if (!Files.isDirectory(parent)) {
        Files.createDirectories(parent);
      }
      if (owner == null || !Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        Files.createDirectory(path, PrivateDirectory.ownerOnly());
        owner = Files.getOwner(path, LinkOption.NOFOLLOW_LINKS);
        lock();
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

  public synchronized void delete() {
    if (owner != null) {
      FileUtil.fullyDelete(path.toFile());
      IOUtils.closeStream(lock);
    }
  }

  private void lock() {
    try {
      IOUtils.closeStream(lock);
      lock = OwnerLock.create(path);
    } catch (IOException e) {
      // On a file system without locks the directory serves as well, but is never collected.
    }
  }
}
