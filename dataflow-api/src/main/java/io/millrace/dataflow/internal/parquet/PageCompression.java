package io.millrace.dataflow.internal.parquet;

import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/** Parquet's codecs in pure Java, since native code could not be relocated. For one thread. */
final class PageCompression implements CompressionCodecFactory {
  private static final int HADOOP_LZ4_BUFFER_BYTES = 256 << 10;

  private @Nullable Decompressor zstd;

  static boolean reads(CompressionCodec codec) {
    return codec != CompressionCodec.BROTLI && codec != CompressionCodec.LZO;
  }

  /** Fills exactly {@code size} bytes of the target. */
  void decompress(
      CompressionCodec codec, byte[] in, int from, int length, byte[] target, int to, int size)
      throws IOException {
    int made =
        switch (codec) {
          case SNAPPY -> new SnappyDecompressor().decompress(in, from, length, target, to, size);
          case ZSTD -> zstd().decompress(in, from, length, target, to, size);
          case GZIP -> {
            try (InputStream gzip =
                new GZIPInputStream(new ByteArrayInputStream(in, from, length), length + 1)) {
              int read = gzip.readNBytes(target, to, size);
              // Only at its end does the stream compare its checksum.
              yield gzip.read() < 0 ? read : read + 1;
            }
          }
          case LZ4, LZ4_RAW -> {
            // The older name stands for Hadoop's frames, or for a bare block from early Arrow.
            if (codec == CompressionCodec.LZ4 && startsFrame(in, from, length, size)) {
              yield new Lz4HadoopStreams(HADOOP_LZ4_BUFFER_BYTES)
                  .createInputStream(new ByteArrayInputStream(in, from, length))
                  .readNBytes(target, to, size);
            }
            yield new Lz4Decompressor().decompress(in, from, length, target, to, size);
          }
          default -> throw new IllegalArgumentException(codec.name());
        };
    if (made != size) {
      throw new IOException("a page does not have the " + size + " bytes that its header gives");
    }
  }

  private static boolean startsFrame(byte[] in, int from, int length, int size) {
    return length >= 2 * Integer.BYTES
        && Integer.toUnsignedLong(Bytes.getInt(in, from)) <= size
        && Integer.toUnsignedLong(Bytes.getInt(in, from + Integer.BYTES)) < length;
  }

  private Decompressor zstd() {
    if (zstd == null) {
      zstd = new ZstdDecompressor();
    }
    return zstd;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return new PageCompressor(codec);
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("The library only writes");
  }

  @Override
  public void release() {}

  /** The library copies each result before it asks for the next. */
  private static final class PageCompressor implements BytesInputCompressor {
    private final CompressionCodecName codec;
    private final @Nullable Compressor blocks;
    private final ByteSink plain = new ByteSink(1 << 10);
    private final ByteSink packed = new ByteSink(1 << 10);

    PageCompressor(CompressionCodecName codec) {
      this.codec = codec;
      this.blocks =
          switch (codec) {
            case SNAPPY -> new SnappyCompressor();
            case ZSTD -> new ZstdCompressor();
            case LZ4_RAW -> new Lz4Compressor();
            default -> null;
          };
    }

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      packed.truncate(0);
      if (blocks != null) {
        plain.truncate(0);
        page.writeAllTo(plain);
        int room = blocks.maxCompressedLength(plain.length());
        packed.claim(room);
        packed.truncate(blocks.compress(plain.array(), 0, plain.length(), packed.array(), 0, room));
      } else if (codec == CompressionCodecName.GZIP) {
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
          page.writeAllTo(gzip);
        }
      } else {
        return page;
      }
      return BytesInput.from(packed.array(), 0, packed.length());
    }

    @Override
    public CompressionCodecName getCodecName() {
      return codec;
    }

    @Override
    public void release() {}
  }
}
