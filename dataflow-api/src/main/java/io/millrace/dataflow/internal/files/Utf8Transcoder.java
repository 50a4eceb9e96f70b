package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CodingErrorAction;

/**
 * Text turned into UTF-8. Bytes that cannot be decoded come out as 0xFF, which UTF-8 never has, so
 * that a reader finds them in their row and can go on after it.
 */
final class Utf8Transcoder extends BulkInput {
  /** No decoder gives half of a surrogate pair for good bytes, and no encoder accepts one. */
  private static final String UNDECODABLE = "\uDC00";

  private static final int CHARACTERS = 4 << 10;

  private final Reader text;
  private final CharsetEncoder encoder = UTF_8.newEncoder();
  private final CharBuffer characters = CharBuffer.allocate(CHARACTERS);
  private final ByteBuffer bytes = ByteBuffer.allocate(3 * CHARACTERS).limit(0);
  private boolean ended;

  Utf8Transcoder(InputStream in, Charset charset) {
    text =
        new InputStreamReader(
            in,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(UNDECODABLE));
  }

  @Override
  int readSome(byte[] target, int offset, int length) throws IOException {
    while (!bytes.hasRemaining()) {
      if (ended) {
        return -1;
      }
      ended = text.read(characters) < 0;
      characters.flip();
      bytes.clear();
      while (encoder.encode(characters, bytes, ended).isError()) {
        characters.get();
        bytes.put((byte) 0xff);
      }
      characters.compact();
      bytes.flip();
    }
    int count = Math.min(length, bytes.remaining());
    bytes.get(target, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
