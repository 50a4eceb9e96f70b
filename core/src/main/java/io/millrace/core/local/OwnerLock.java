package io.millrace.core.local;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file that shows a directory to be in use. The system unlocks it however its owner ends. */
public final class OwnerLock implements Closeable {
  public static final String FILE = "owner.lock";

  /** Closing any channel of a file would give up the lock that this process has on it. */
  private static final Map<Path, FileChannel> HELD_ELSEWHERE_IN_PROCESS = new HashMap<>();

  private final FileChannel channel;

  private OwnerLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Takes a directory's lock, or returns null if someone has it. */
  public static @Nullable OwnerLock tryTake(Path directory) throws IOException {
    return tryLock(directory.resolve(FILE));
  }

  /** Locks a new directory such that nobody ever finds its lock file unlocked. */
  public static OwnerLock create(Path directory) throws IOException {
    Path unpublished = directory.resolve(FILE + ".new");
    OwnerLock lock = requireNonNull(tryLock(unpublished));
    Files.move(unpublished, directory.resolve(FILE));
    return lock;
  }

  private static synchronized @Nullable OwnerLock tryLock(Path file) throws IOException {
    FileChannel channel = HELD_ELSEWHERE_IN_PROCESS.remove(file);
    if (channel == null) {
      channel = new RandomAccessFile(file.toFile(), "rw").getChannel();
    }
    try {
      if (channel.tryLock() != null) {
        return new OwnerLock(channel);
      }
    } catch (OverlappingFileLockException e) {
      HELD_ELSEWHERE_IN_PROCESS.put(file, channel);
      return null;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    channel.close();
    return null;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
