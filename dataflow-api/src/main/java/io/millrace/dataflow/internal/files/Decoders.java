package io.millrace.dataflow.internal.files;

import io.airlift.compress.zstd.ZstdInputStream;
import io.millrace.dataflow.DataflowException;
import io.millrace.hdfsio.format.DecompressedInput.Decoder;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.URI;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeys;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.io.compress.Decompressor;
import org.apache.hadoop.io.compress.DecompressorStream;
import org.apache.hadoop.io.compress.zlib.BuiltInGzipDecompressor;
import org.apache.hadoop.io.compress.zlib.BuiltInZlibInflater;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyFramedInputStream;

/** Chooses how to decompress a file, by its extension. All read concatenated streams to the end. */
final class Decoders {
  static final String READABLE = ".gz, .bz2, .zst, .lz4, .snappy or .deflate";

  private static final int INFLATER_INPUT_BYTES = 16 << 10;
  private static final Set<String> UNREADABLE =
      Set.of(
          "xz", "lzma", "lz", "lzo", "lzo_deflate", "br", "zip", "7z", "rar", "tar", "tgz", "tbz2");

  private Decoders() {}

  /** Null for a file that is not compressed. */
  static @Nullable Decoder forFile(InputFile file, Configuration conf) {
    String name = file.uri().toLowerCase(Locale.ROOT);
    String extension = name.substring(name.lastIndexOf('.') + 1);
    Decoder decoder = forExtension(file, extension, conf);
    if (decoder != null && name.endsWith(".tar." + extension)) {
      throw unreadable(file, "tar." + extension);
    }
    return decoder;
  }

  private static @Nullable Decoder forExtension(
      InputFile file, String extension, Configuration conf) {
    return switch (extension) {
      case "gz", "gzip" -> in -> inflate(in, new BuiltInGzipDecompressor());
      case "deflate" -> in -> inflate(in, new BuiltInZlibInflater());
      case "bz2", "bzip2" -> Libraries::bzip2;
      case "lz4" -> Libraries::lz4;
      case "snappy", "sz" -> Libraries::snappy;
      case "zst", "zstd" -> Libraries::zstd;
      default -> configured(file, extension, conf);
    };
  }

  private static @Nullable Decoder configured(
      InputFile file, String extension, Configuration conf) {
    if (!conf.getTrimmed(CommonConfigurationKeys.IO_COMPRESSION_CODECS_KEY, "").isEmpty()) {
      Path path = new Path(URI.create(file.uri()));
      CompressionCodec codec = new CompressionCodecFactory(conf).getCodec(path);
      if (codec != null) {
        return codec::createInputStream;
      }
    }
    if (UNREADABLE.contains(extension)) {
      throw unreadable(file, extension);
    }
    return null;
  }

  private static DataflowException unreadable(InputFile file, String extension) {
    return new DataflowException(
        "Cannot read "
            + file.name()
            + ": ."
            + extension
            + " files are not supported. Unpack it, or compress it as "
            + READABLE);
  }

  /** The JDK's gzip stream would end silently at a damaged or delayed second member. */
  private static InputStream inflate(InputStream compressed, Decompressor inflater)
      throws IOException {
    return new DecompressorStream(compressed, inflater, INFLATER_INPUT_BYTES) {
      @Override
      public void close() throws IOException {
        inflater.end();
        super.close();
      }
    };
  }

  /** Apart, so that plain files load none of these classes. */
  private static final class Libraries {
    static InputStream bzip2(InputStream in) throws IOException {
      return new BZip2CompressorInputStream(in, true);
    }

    static InputStream zstd(InputStream in) {
      return new ZstdInputStream(in);
    }

    // Hadoop and the command-line tools give the same two extensions to different formats.

    static InputStream lz4(InputStream compressed) throws IOException {
      PushbackInputStream in = new PushbackInputStream(compressed, Signatures.HEAD_BYTES);
      return Signatures.FRAMED_LZ4.starts(peek(in)) ? framedLz4(in) : HadoopBlocks.lz4(in);
    }

    private static InputStream framedLz4(InputStream in) throws IOException {
      return new FramedLZ4CompressorInputStream(in, true) {
        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
          // A file that ends with a block's header is noticed only by the read after the "last".
          int count = super.read(target, offset, length);
          return count >= 0 ? count : super.read(target, offset, length);
        }
      };
    }

    static InputStream snappy(InputStream compressed) throws IOException {
      PushbackInputStream in = new PushbackInputStream(compressed, Signatures.HEAD_BYTES);
      return Signatures.FRAMED_SNAPPY.starts(peek(in))
          ? new SnappyFramedInputStream(in)
          : HadoopBlocks.snappy(in);
    }

    private static byte[] peek(PushbackInputStream in) throws IOException {
      byte[] head = in.readNBytes(Signatures.HEAD_BYTES);
      in.unread(head);
      return head;
    }
  }
}
