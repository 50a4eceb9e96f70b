package io.millrace.dataflow.internal.files;

import io.airlift.compress.zstd.ZstdOutputStream;
import io.millrace.dataflow.io.Compression;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;

/** Compresses whole files. */
final class Encoders {
  private static final int BUFFER_BYTES = 32 << 10;

  private Encoders() {}

  static String extension(Compression compression) {
    return switch (compression) {
      case NONE -> "";
      case GZIP -> ".gz";
      case BZIP2 -> ".bz2";
      case SNAPPY -> ".snappy";
      case LZ4 -> ".lz4";
      case ZSTD -> ".zst";
    };
  }

  static OutputStream wrap(OutputStream out, Compression compression, Configuration conf)
      throws IOException {
    return switch (compression) {
      case NONE -> out;
      case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
      case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
      case SNAPPY -> ReflectionUtils.newInstance(SnappyCodec.class, conf).createOutputStream(out);
      case LZ4 -> ReflectionUtils.newInstance(Lz4Codec.class, conf).createOutputStream(out);
      case ZSTD -> new ZstdOutputStream(out);
    };
  }
}
