package io.millrace.jobtracker.journal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.core.local.OwnerLock;
import io.millrace.core.local.PrivateDirectory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A journal's file in a private local directory, which one jobtracker at a time may have open. */
public final class JournalDirectory implements Medium, Closeable {
  private final Path file;
  private final OwnerLock lock;
  private @Nullable FileChannel channel;

  private JournalDirectory(Path directory, OwnerLock lock) {
    this.file = directory.resolve("journal");
    this.lock = lock;
  }

  /** Makes the directory if need be. */
  public static JournalDirectory open(Path directory) throws IOException {
    Path own = PrivateDirectory.provide(directory.toAbsolutePath());
    OwnerLock lock = OwnerLock.tryTake(own);
    if (lock == null) {
      throw new IOException("Another jobtracker is using " + own);
    }
    return new JournalDirectory(own, lock);
  }

  @Override
  public String name() {
    return file.toString();
  }

  @Override
  public long size() throws IOException {
    return channel == null && Files.notExists(file) ? -1 : channel().size();
  }

  @Override
  public byte[] read(long position, int length) throws IOException {
    return IOUtils.readFully(Channels.newInputStream(channel().position(position)), length);
  }

  @Override
  public void append(byte[] bytes) throws IOException {
    Channels.newOutputStream(channel()).write(bytes);
  }

  @Override
  public void sync() throws IOException {
    channel().force(false);
  }

  @Override
  public void replace(Iterable<byte[]> pieces) throws IOException {
    IOUtils.close(channel);
    Path draft = file.resolveSibling("journal.new");
    Files.deleteIfExists(draft);
    channel =
        FileChannel.open(
            draft,
            Set.of(CREATE_NEW, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    for (byte[] piece : pieces) {
      append(piece);
    }
    sync();
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel directory = FileChannel.open(file.getParent(), READ)) {
      directory.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      IOUtils.close(channel);
    }
  }

  private FileChannel channel() throws IOException {
    if (channel == null) {
      channel = FileChannel.open(file, READ);
    }
    return channel;
  }
}
