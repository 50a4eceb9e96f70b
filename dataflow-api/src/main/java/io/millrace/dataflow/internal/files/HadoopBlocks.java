package io.millrace.dataflow.internal.files;

import io.millrace.core.bytes.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import org.xerial.snappy.Snappy;

/**
 * Reads Hadoop's snappy and lz4 files, whose own reader takes a truncated block for the end. A
 * block is the length of its content and then chunks, each after its compressed length.
 */
final class HadoopBlocks extends BulkInput {
  /** Hadoop's chunks hold 256 KB unless it was told otherwise. */
  private static final int MAX_CHUNK_BYTES = 64 << 20;

  private interface Chunks {
    /** Returns the length of the content, and fails if {@code content} cannot hold it. */
    int expand(byte[] chunk, byte[] content) throws IOException;
  }

  private final InputStream in;
  private final Chunks chunks;
  private byte[] content = new byte[0];
  private int next;
  private int limit;
  private int restOfBlock;

  private HadoopBlocks(InputStream in, Chunks chunks) {
    this.in = in;
    this.chunks = chunks;
  }

  static InputStream lz4(InputStream in) {
    LZ4SafeDecompressor lz4 = LZ4Factory.safeInstance().safeDecompressor();
    return new HadoopBlocks(in, lz4::decompress);
  }

  static InputStream snappy(InputStream in) {
    return new HadoopBlocks(
        in,
        (chunk, content) -> {
          // The native code trusts this length, wherever it leads.
          int length = Snappy.uncompressedLength(chunk);
          if (length < 0 || length > content.length) {
            throw new IOException("A chunk is longer than its block");
          }
          return Snappy.uncompress(chunk, 0, chunk.length, content, 0);
        });
  }

  @Override
  int readSome(byte[] target, int offset, int length) throws IOException {
    while (next == limit) {
      if (restOfBlock > 0) {
        readChunk();
      } else {
        byte[] header = in.readNBytes(Integer.BYTES);
        if (header.length == 0) {
          return -1;
        }
        restOfBlock = toLength(header, Integer.MAX_VALUE);
      }
    }
    int count = Math.min(length, limit - next);
    System.arraycopy(content, next, target, offset, count);
    next += count;
    return count;
  }

  private void readChunk() throws IOException {
    int length = toLength(in.readNBytes(Integer.BYTES), MAX_CHUNK_BYTES);
    byte[] chunk = whole(in.readNBytes(length), length);
    int needed = Math.min(restOfBlock, MAX_CHUNK_BYTES);
    if (content.length < needed) {
      content = new byte[needed];
    }
    next = 0;
    limit = chunks.expand(chunk, content);
    restOfBlock -= limit;
    if (restOfBlock < 0) {
      throw new IOException("A chunk is longer than its block");
    }
  }

  private static int toLength(byte[] bytes, int max) throws IOException {
    int length = Bytes.getInt(whole(bytes, Integer.BYTES), 0);
    if (length < 0 || length > max) {
      throw new IOException("Impossible length of a block: " + length);
    }
    return length;
  }

  private static byte[] whole(byte[] bytes, int length) throws EOFException {
    if (bytes.length < length) {
      throw new EOFException("Unexpected end of a block");
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
