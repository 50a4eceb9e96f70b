package io.millrace.dataflow.internal.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * Steps through the pages of a column chunk, checking and decompressing each. An {@code
 * IOException} means damage. The file system's own failures, which may pass, are unchecked.
 */
final class ChunkPages {
  /** Lets a decoder read a whole word at a page's last byte. */
  static final int PADDING = Long.BYTES;

  private static final int READ_AHEAD_BYTES = 64 << 10;
  private static final int HEADER_BYTES = 1 << 10;

  private final FSDataInputStream in;
  private final PageCompression compression;
  private CompressionCodec codec = CompressionCodec.UNCOMPRESSED;
  private long filePosition;
  private long fileEnd;
  private byte[] window = new byte[0];
  private int position;
  private int limit;
  private byte[] page = new byte[0];

  ChunkPages(FSDataInputStream in, PageCompression compression) {
    this.in = in;
    this.compression = compression;
  }

  void begin(ColumnMetaData chunk, long fileLength) throws IOException {
    codec = chunk.codec;
    filePosition = Footer.start(chunk);
    fileEnd = filePosition + chunk.total_compressed_size;
    if (filePosition < 0 || fileEnd < filePosition || fileEnd > fileLength) {
      throw new IOException("it lies outside the file");
    }
    position = 0;
    limit = 0;
  }

  /** The current page's content, from index 0. The next page overwrites it. */
  byte[] bytes() {
    return page;
  }

  PageHeader next() throws IOException {
    PageHeader header = header();
    int length = header.compressed_page_size;
    int size = header.uncompressed_page_size;
    if (length < 0 || size < 0 || fill(length) < length) {
      throw new IOException("a page runs past the end of the column");
    }
    if (header.isSetCrc()) {
      CRC32 crc = new CRC32();
      crc.update(window, position, length);
      if ((int) crc.getValue() != header.crc) {
        throw new IOException("a page does not match its checksum");
      }
    }
    int plain = uncompressedPrefix(header);
    if (plain > length || (plain == length && length != size)) {
      throw new IOException("a page has the wrong size");
    }
    if (page.length - PADDING < size) {
      page = new byte[Math.addExact(size, size / 8 + PADDING)];
    }
    System.arraycopy(window, position, page, 0, plain);
    if (plain < size) {
      compression.decompress(
          codec, window, position + plain, length - plain, page, plain, size - plain);
    }
    position += length;
    return header;
  }

  private int uncompressedPrefix(PageHeader header) {
    DataPageHeaderV2 second = header.data_page_header_v2;
    if (codec == CompressionCodec.UNCOMPRESSED || (second != null && !second.is_compressed)) {
      return header.compressed_page_size;
    }
    return second == null
        ? 0
        : second.repetition_levels_byte_length + second.definition_levels_byte_length;
  }

  /** Only parsing tells a header's length, which statistics can make large. */
  private PageHeader header() throws IOException {
    for (int wanted = HEADER_BYTES; ; wanted = Math.multiplyExact(wanted, 16)) {
      int held = fill(wanted);
      ByteArrayInputStream bytes = new ByteArrayInputStream(window, position, held);
      try {
        PageHeader header = Util.readPageHeader(bytes);
        position += held - bytes.available();
        return header;
      } catch (IOException e) {
        if (filePosition == fileEnd) {
          throw e;
        }
      }
    }
  }

  /** Tries to hold this many bytes, and returns how many it does. */
  private int fill(int wanted) {
    int held = limit - position;
    if (held >= wanted || filePosition == fileEnd) {
      return held;
    }
    int more = (int) Math.min(fileEnd - filePosition, (long) wanted - held + READ_AHEAD_BYTES);
    byte[] target = window.length < held + more ? new byte[held + more + more / 8] : window;
    System.arraycopy(window, position, target, 0, held);
    try {
      in.readFully(filePosition, target, held, more);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    filePosition += more;
    window = target;
    position = 0;
    limit = held + more;
    return limit;
  }
}
