package io.millrace.dataflow.internal.files;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What a file's first bytes give away. They explain a refusal, and never choose a format. */
final class Signatures {
  /** Enough for any signature. */
  static final int HEAD_BYTES = 10;

  static final Signature FRAMED_LZ4 = new Signature("04224d18", "lz4");
  static final Signature FRAMED_SNAPPY = new Signature("ff060000734e61507059", "snappy");

  private static final Signature[] BINARY = {
    new Signature("1f8b08", "gzip"),
    // "BZh" could start a word, so the mark of the first block must follow.
    new Signature("425a6839314159265359", "bzip2"),
    new Signature("425a6831314159265359", "bzip2"),
    new Signature("28b52ffd", "zstd"),
    FRAMED_LZ4,
    FRAMED_SNAPPY,
    new Signature("fd377a585a00", "xz"),
    new Signature("504b0304", "zip or Excel"),
    new Signature("377abcaf271c", "7z"),
    new Signature("526172211a07", "rar"),
    new Signature("894c5a4f00", "lzo"),
    new Signature("5041523115", "Parquet"),
    new Signature("53455106", "SequenceFile"),
    new Signature("4f626a01", "Avro"),
  };

  private static final Signature[] BYTE_ORDER_MARKS = {
    new Signature("efbbbf", "UTF-8"),
    new Signature("fffe0000", "UTF-32LE"),
    new Signature("0000feff", "UTF-32BE"),
    new Signature("fffe", "UTF-16LE"),
    new Signature("feff", "UTF-16BE"),
  };

  private Signatures() {}

  /** The name of the compression or other binary format that starts so, if any. */
  static @Nullable String binaryFormat(byte[] head) {
    return find(BINARY, head);
  }

  /** The character set whose byte-order mark this starts with, if any. */
  static @Nullable String markedCharset(byte[] head) {
    return find(BYTE_ORDER_MARKS, head);
  }

  private static @Nullable String find(Signature[] signatures, byte[] head) {
    for (Signature signature : signatures) {
      if (signature.starts(head)) {
        return signature.name;
      }
    }
    return null;
  }

  static final class Signature {
    private final byte[] bytes;
    private final String name;

    private Signature(String hex, String name) {
      this.bytes = HexFormat.of().parseHex(hex);
      this.name = name;
    }

    boolean starts(byte[] head) {
      return head.length >= bytes.length
          && Arrays.equals(bytes, 0, bytes.length, head, 0, bytes.length);
    }
  }
}
