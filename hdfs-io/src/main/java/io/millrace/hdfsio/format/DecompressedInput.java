package io.millrace.hdfsio.format;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.core.task.IdleCores;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The content of a compressed file. While the reader consumes one block, an idle core decompresses
 * the next. The reader's thread fetches the compressed bytes for it beforehand, because a file
 * system counts bytes by thread.
 */
public final class DecompressedInput extends InputStream {
  /** Turns compressed bytes into their content. */
  public interface Decoder {
    InputStream open(InputStream compressed) throws IOException;
  }

  private static final int BLOCK_BYTES = 256 << 10;

  /** Enough for a block that did not compress, and for what a codec reads ahead. */
  private static final int COMPRESSED_BYTES = 2 * BLOCK_BYTES + (64 << 10);

  /** A smaller file is done before another thread could help. */
  private static final int MIN_LENGTH_TO_SHARE = 64 << 10;

  private final Path path;
  private final long fileLength;
  private final InputWindow compressed;
  private final InputStream content;
  private final IdleCores cores;
  private Block current;
  private @Nullable Block spare;

  /** While this is set, the two streams belong to whichever thread runs it. */
  private @Nullable FutureTask<Block> ahead;

  public DecompressedInput(
      Path path, InputStream file, long fileLength, Decoder decoder, IdleCores cores)
      throws IOException {
    this.path = path;
    this.fileLength = fileLength;
    this.compressed = new InputWindow(file, 0, fileLength);
    this.content = decoder.open(compressed);
    this.cores = cores;
    this.current = new Block((int) Math.min(BLOCK_BYTES, likelyLength()));
  }

  /** A guess at the length of the content, to size buffers by. */
  long likelyLength() {
    return fileLength < MIN_LENGTH_TO_SHARE ? 1024 + 4 * fileLength : Long.MAX_VALUE;
  }

  float progress() {
    return SplitReader.fraction(0, current.fileOffset, fileLength);
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? current.bytes[current.next++] & 0xff : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && !hasMore()) {
      return -1;
    }
    int count = Math.min(length, current.limit - current.next);
    System.arraycopy(current.bytes, current.next, target, offset, count);
    current.next += count;
    return count;
  }

  private boolean hasMore() throws IOException {
    while (current.next == current.limit) {
      if (current.failure != null) {
        throw explain(current.failure);
      }
      if (current.last) {
        return false;
      }
      if (ahead == null) {
        fill(current);
      } else {
        spare = current;
        current = await(ahead);
      }
      if (!current.last && fileLength >= MIN_LENGTH_TO_SHARE) {
        startNextBlock();
      }
    }
    return true;
  }

  private void startNextBlock() throws IOException {
    compressed.request((int) Math.min(COMPRESSED_BYTES, fileLength + 1));
    Block block = spare != null ? spare : new Block(BLOCK_BYTES);
    spare = block;
    FutureTask<Block> task = new FutureTask<>(() -> fill(block));
    ahead = cores.tryRun(task) ? task : null;
  }

  private Block await(FutureTask<Block> task) {
    ahead = null;
    // Does the work here if the other thread has yet to start it.
    task.run();
    try {
      return requireNonNull(Uninterruptibles.getUninterruptibly(task));
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /** Keeps a failure for later, since the lines before it are good. */
  private Block fill(Block block) {
    block.next = 0;
    block.limit = 0;
    try {
      while (block.limit < block.bytes.length && !block.last) {
        int count = content.read(block.bytes, block.limit, block.bytes.length - block.limit);
        block.last = count < 0;
        block.limit += Math.max(0, count);
      }
    } catch (IOException e) {
      block.failure = e;
      block.last = true;
    }
    block.fileOffset = compressed.offset();
    return block;
  }

  private IOException explain(IOException cause) {
    if (cause instanceof ChecksumException) {
      return cause;
    }
    if (cause instanceof EOFException) {
      IOException truncated =
          new EOFException(
              cause.getMessage()
                  + ": "
                  + path
                  + " is truncated at byte "
                  + current.fileOffset
                  + " of the compressed file");
      truncated.addSuppressed(cause);
      return truncated;
    }
    return new IOException(
        "Cannot decompress "
            + path
            + " before byte "
            + current.fileOffset
            + ": "
            + cause.getMessage(),
        cause);
  }

  @Override
  public void close() throws IOException {
    // Closing returns the decompressor to a pool, so no other thread may still be using it.
    try (content) {
      if (ahead != null) {
        await(ahead);
      }
    }
  }

  private static final class Block {
    final byte[] bytes;
    int next;
    int limit;
    long fileOffset;
    boolean last;
    @Nullable IOException failure;

    Block(int size) {
      bytes = new byte[size];
    }
  }
}
