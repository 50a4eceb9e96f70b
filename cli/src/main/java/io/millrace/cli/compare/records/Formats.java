package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Opens output files, whose format is told from their content: one job may write several. */
final class Formats {
  private static final int SAMPLE_BYTES = 8192;

  private final Configuration conf;
  private final CompressionCodecFactory codecs;
  private final boolean textByDefault;

  Formats(Configuration conf, boolean textByDefault) {
    this.conf = conf;
    this.codecs = new CompressionCodecFactory(conf);
    this.textByDefault = textByDefault;
  }

  boolean haveSameBytes(Path a, Path b) throws IOException {
    try (InputStream first = decompressed(a);
        InputStream second = decompressed(b)) {
      return IOUtils.contentEquals(first, second);
    }
  }

  /** Throws if the format is unknown. */
  RowReader open(Path file) throws IOException {
    String start;
    try (InputStream in = decompressed(file)) {
      start = new String(in.readNBytes(SAMPLE_BYTES), ISO_8859_1);
    }
    if (start.startsWith("SEQ\6")) {
      return new SequenceRows(file, conf);
    }
    if (start.startsWith("Obj\1")) {
      return new AvroRows(decompressed(file));
    }
    if (textByDefault || start.indexOf('\0') < 0) {
      return new LineRows(decompressed(file));
    }
    throw new IOException("the format is unknown");
  }

  private InputStream decompressed(Path file) throws IOException {
    CompressionCodec codec = codecs.getCodec(file);
    InputStream in = file.getFileSystem(conf).open(file);
    try {
      return codec == null ? in : codec.createInputStream(in);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }
}
