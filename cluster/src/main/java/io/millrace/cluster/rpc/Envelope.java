package io.millrace.cluster.rpc;

import io.millrace.cluster.wire.Secret;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Writable;
import org.jspecify.annotations.Nullable;

/** A message as it travels: a signature, a nonce, a tag and the body. */
final class Envelope {
  static final int MAX_BODY = 128 << 20;
  static final int ANSWERED = 0;
  static final int REFUSED = 1;

  private static final int SIGNATURE = 32;
  private static final int NONCE = 16;
  private static final int HEADER = SIGNATURE + NONCE + 1;
  private static final String REQUEST = "request";
  private static final String ANSWER = "answer";

  private final byte[] bytes;

  private Envelope(byte[] bytes) {
    this.bytes = bytes;
  }

  /** The two numbers together are never used again. */
  static Envelope request(Secret secret, long caller, long call, int tag, byte[] body) {
    byte[] nonce = ByteBuffer.allocate(NONCE).putLong(caller).putLong(call).array();
    return sealed(secret, REQUEST, nonce, tag, body);
  }

  Envelope answer(Secret secret, int tag, byte[] body) {
    return sealed(secret, ANSWER, nonce(), tag, body);
  }

  /** Null unless a holder of the secret made it. */
  static @Nullable Envelope openRequest(Secret secret, Writable received) {
    return open(secret, REQUEST, received);
  }

  /** Null unless a holder of the secret made it, in answer to this request. */
  @Nullable Envelope openAnswer(Secret secret, Writable received) {
    Envelope answer = open(secret, ANSWER, received);
    return answer != null && Arrays.equals(answer.nonce(), nonce()) ? answer : null;
  }

  int tag() {
    return bytes[HEADER - 1];
  }

  byte[] body() {
    return Arrays.copyOfRange(bytes, HEADER, bytes.length);
  }

  Writable toWritable() {
    return new BytesWritable(bytes);
  }

  private byte[] nonce() {
    return Arrays.copyOfRange(bytes, SIGNATURE, SIGNATURE + NONCE);
  }

  private static Envelope sealed(
      Secret secret, String purpose, byte[] nonce, int tag, byte[] body) {
    ByteBuffer all = ByteBuffer.allocate(HEADER + body.length).position(SIGNATURE);
    all.put(nonce).put((byte) tag).put(body);
    return new Envelope(all.put(0, signature(secret, purpose, all.array())).array());
  }

  private static @Nullable Envelope open(Secret secret, String purpose, Writable received) {
    byte[] bytes = ((BytesWritable) received).copyBytes();
    boolean genuine =
        bytes.length >= HEADER
            && MessageDigest.isEqual(
                signature(secret, purpose, bytes), Arrays.copyOf(bytes, SIGNATURE));
    return genuine ? new Envelope(bytes) : null;
  }

  private static byte[] signature(Secret secret, String purpose, byte[] bytes) {
    return secret.sign(purpose, ByteBuffer.wrap(bytes).position(SIGNATURE));
  }
}
