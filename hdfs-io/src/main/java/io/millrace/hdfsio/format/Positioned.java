package io.millrace.hdfsio.format;

/** A record reader that can say where it is, for error messages. */
public interface Positioned {
  /**
   * The byte offset of the record being read or last returned, counted after decompression. It is
   * negative when unknown: before the reader is initialized, or if it left its file to Hadoop.
   */
  long recordOffset();
}
