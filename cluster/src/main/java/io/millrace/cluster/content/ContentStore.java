package io.millrace.cluster.content;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Striped;
import io.millrace.core.graph.Payload;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.regex.Pattern;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileUtil;

/**
 * A directory of files by digest. Beyond its capacity it drops those used longest ago, but never
 * one that is pinned. Safe for many threads.
 */
public final class ContentStore {
  /** Files travel in pieces of this size, and the last piece is the first that is shorter. */
  public static final int PIECE_SIZE = 1 << 20;

  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");
  private static final String WHOLE = "content";
  private static final String PARTIAL = "partial";

  /** Where missing bytes come from. */
  public interface Origin {
    Payload read(String digest, long offset) throws IOException, InterruptedException;
  }

  private record Use(long bytes, long atNanos) {}

  private final Path directory;
  private final long capacity;
  private final Duration grace;
  private final Map<String, Use> oldestFirst = new LinkedHashMap<>();
  private final Multiset<String> pinned = HashMultiset.create();
  private final Striped<Lock> writers = Striped.lock(64);

  /**
   * Takes over what the directory holds.
   *
   * @param grace how long a file is safe after each use, for a client to submit its job in
   */
  public ContentStore(Path directory, long capacity, Duration grace) throws IOException {
    this.directory = Files.createDirectories(directory);
    this.capacity = capacity;
    this.grace = grace;
    File[] folders = FileUtil.listFiles(directory.toFile());
    Arrays.sort(folders, Comparator.comparingLong(File::lastModified));
    for (File folder : folders) {
      if (DIGEST.matcher(folder.getName()).matches()) {
        use(folder.getName(), FileUtils.sizeOfDirectory(folder));
      }
    }
  }

  /** Counts as a use. */
  public synchronized boolean has(String digest) {
    boolean whole = Files.exists(folder(digest).resolve(WHOLE));
    if (whole) {
      use(digest, 0);
    }
    return whole;
  }

  /** Stores a piece, and says whether the file is now whole. A repeated piece does no harm. */
  public boolean write(String digest, long offset, Payload piece)
      throws IOException, InterruptedException {
    Lock lock = writers.get(digest);
    lock.lockInterruptibly();
    try {
      if (has(digest)) {
        return true;
      }
      use(digest, 0);
      Path partial = Files.createDirectories(folder(digest)).resolve(PARTIAL);
      try (RandomAccessFile file = new RandomAccessFile(partial.toFile(), "rw")) {
        use(digest, Math.max(0, offset + piece.size() - file.length()));
        file.seek(offset);
        file.write(piece.toByteArray());
        if (piece.size() == PIECE_SIZE) {
          return false;
        }
        file.setLength(offset + piece.size());
        file.getFD().sync();
      }
      if (!Content.digestOf(partial).equals(digest)) {
        throw new IOException("it changed or was damaged on the way");
      }
      Files.move(partial, partial.resolveSibling(WHOLE));
      return true;
    } finally {
      lock.unlock();
    }
  }

  public Payload read(String digest, long offset) throws IOException {
    if (!has(digest)) {
      throw new IOException("the jobtracker no longer has it");
    }
    return readPiece(folder(digest).resolve(WHOLE), offset);
  }

  public static Payload readPiece(Path file, long offset) throws IOException {
    try (InputStream in = new FileInputStream(file.toFile())) {
      in.skipNBytes(offset);
      return Payload.of(in.readNBytes(PIECE_SIZE));
    }
  }

  /** Where {@link #fetch} puts it: the same path for every job, so that its classes stay loaded. */
  public Path path(Content content) {
    return folder(content.digest())
        .resolve(content.directory() ? "directories" : "files")
        .resolve(content.name());
  }

  /** Makes pinned content appear at its path. */
  public void fetch(Content content, Origin origin) throws IOException, InterruptedException {
    String digest = content.digest();
    Lock lock = writers.get(digest);
    lock.lockInterruptibly();
    try {
      for (long offset = 0; !has(digest); offset += PIECE_SIZE) {
        write(digest, offset, origin.read(digest, offset));
      }
      if (!Files.exists(path(content))) {
        expose(content);
      }
    } catch (IOException e) {
      throw new IOException("Cannot fetch " + content.name() + ": " + e.getMessage(), e);
    } finally {
      lock.unlock();
    }
    trim();
  }

  private void expose(Content content) throws IOException {
    Path whole = folder(content.digest()).resolve(WHOLE);
    Files.createDirectories(path(content).getParent());
    if (content.directory()) {
      File unpacked = whole.resolveSibling("unpacking").toFile();
      FileUtil.fullyDelete(unpacked);
      DirectoryArchive.unpack(whole, unpacked.toPath());
      use(content.digest(), FileUtils.sizeOfDirectory(unpacked));
      Files.move(unpacked.toPath(), path(content));
    } else {
      Files.createLink(path(content), whole);
    }
  }

  /** They need not be here yet. */
  public synchronized void pin(Collection<String> digests) {
    pinned.addAll(digests);
  }

  public synchronized void unpin(Collection<String> digests) {
    digests.forEach(pinned::remove);
    trim();
  }

  private synchronized void trim() {
    long excess = oldestFirst.values().stream().mapToLong(Use::bytes).sum() - capacity;
    var entries = oldestFirst.entrySet().iterator();
    while (excess > 0 && entries.hasNext()) {
      Map.Entry<String, Use> entry = entries.next();
      boolean recent = System.nanoTime() - entry.getValue().atNanos < grace.toNanos();
      if (!recent && !pinned.contains(entry.getKey())) {
        excess -= entry.getValue().bytes;
        FileUtil.fullyDelete(folder(entry.getKey()).toFile());
        entries.remove();
      }
    }
  }

  private synchronized void use(String digest, long addedBytes) {
    Use before = oldestFirst.remove(digest);
    long bytes = (before == null ? 0 : before.bytes) + addedBytes;
    oldestFirst.put(digest, new Use(bytes, System.nanoTime()));
  }

  private Path folder(String digest) {
    checkArgument(DIGEST.matcher(digest).matches(), "%s is no digest", digest);
    return directory.resolve(digest);
  }
}
