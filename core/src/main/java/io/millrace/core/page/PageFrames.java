package io.millrace.core.page;

import io.millrace.core.bytes.Bytes;
import java.io.DataInput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * Writes and reads pages outside the heap. For one thread at a time.
 *
 * <p>A frame is a version byte, a flag byte, the four ints of its {@link PageOrigin}, then as ints
 * the record count, the length, the stored length, the CRC32C of the stored bytes and the CRC32C of
 * the header so far, and then the stored bytes. These are an LZ4 block if they are the fewer.
 */
public final class PageFrames {
  public static final int HEADER_SIZE = 38;

  private static final byte VERSION = 1;
  private static final byte STARTS_RUN = 1;
  private static final int ORIGIN_OFFSET = 2;
  private static final int PAGES_BETWEEN_TRIES = 16;

  private final boolean compress;
  private byte[] block = new byte[0];
  private int pagesUntilNextTry;

  /** With {@code compress}, pages are written as LZ4 for as long as that makes them smaller. */
  public PageFrames(boolean compress) {
    this.compress = compress;
  }

  /** Writes one frame and returns its size. */
  public int write(OutputStream out, PageOrigin origin, Page page) throws IOException {
    int storedLength = tryToCompress(page);
    byte[] stored = storedLength < page.length() ? block : page.bytes();
    ByteBuffer header = ByteBuffer.allocate(HEADER_SIZE);
    header.put(VERSION).put(page.startsRun() ? STARTS_RUN : 0);
    header.putInt(origin.task()).putInt(origin.attempt());
    header.putInt(origin.partition()).putInt(origin.sequence());
    header.putInt(page.records()).putInt(page.length()).putInt(storedLength);
    header.putInt(checksum(stored, storedLength));
    header.putInt(checksum(header.array(), header.position()));
    out.write(header.array());
    out.write(stored, 0, storedLength);
    return HEADER_SIZE + storedLength;
  }

  /**
   * Reads the frame that comes next.
   *
   * @throws IOException if it is damaged, cut short or not the one expected
   */
  public Page read(DataInput in, PageOrigin expected, PageAllocator allocator) throws IOException {
    byte[] header = new byte[HEADER_SIZE];
    in.readFully(header);
    int summed = HEADER_SIZE - Integer.BYTES;
    check(Bytes.getInt(header, summed) == checksum(header, summed), "its header is damaged");
    check(header[0] == VERSION, "it has another version of the format");
    ByteBuffer fields = ByteBuffer.wrap(header).position(ORIGIN_OFFSET);
    check(
        fields.getInt() == expected.task()
            && fields.getInt() == expected.attempt()
            && fields.getInt() == expected.partition()
            && fields.getInt() == expected.sequence(),
        "it is not the one expected");
    int records = fields.getInt();
    int length = fields.getInt();
    int storedLength = fields.getInt();
    byte[] bytes = allocator.allocate(length);
    byte[] stored = storedLength < length ? block(storedLength) : bytes;
    in.readFully(stored, 0, storedLength);
    check(fields.getInt() == checksum(stored, storedLength), "its checksum is wrong");
    if (storedLength < length) {
      Lz4.FACTORY.safeDecompressor().decompress(stored, 0, storedLength, bytes, 0, length);
    }
    return new Page(bytes, length, records, (header[1] & STARTS_RUN) != 0);
  }

  /** The length of the block that it leaves in {@link #block}, or else that of the page. */
  private int tryToCompress(Page page) {
    int length = page.length();
    if (!compress || length > Page.MAX_SIZE || pagesUntilNextTry-- > 0) {
      return length;
    }
    var compressor = Lz4.FACTORY.fastCompressor();
    int compressed =
        compressor.compress(
            page.bytes(), 0, length, block(compressor.maxCompressedLength(length)), 0);
    boolean pays = compressed < length - length / 4;
    pagesUntilNextTry = pays ? 0 : PAGES_BETWEEN_TRIES;
    return pays ? compressed : length;
  }

  private byte[] block(int size) {
    if (block.length < size) {
      block = new byte[size];
    }
    return block;
  }

  /** The CRC32C of the first {@code length} bytes. */
  public static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  private static void check(boolean intact, String fault) throws IOException {
    if (!intact) {
      throw new IOException("A page cannot be used: " + fault);
    }
  }
}
