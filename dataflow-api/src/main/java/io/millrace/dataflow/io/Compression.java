package io.millrace.dataflow.io;

/** How a sink compresses its files. */
public enum Compression {
  NONE,
  GZIP,
  BZIP2,
  SNAPPY,
  LZ4,
  ZSTD
}
