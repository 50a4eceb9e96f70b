package io.millrace.cluster.pages;

import io.millrace.cluster.wire.Codec;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.page.PageFrames;
import io.millrace.tasktracker.exchange.PageRequest;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.security.SecureRandom;

/** One end of a connection for pages. For one thread at a time. */
final class PageConnection implements Closeable {
  // Two bits apart, so that one flipped bit never makes another tag.
  static final int OPENED = 0x03;
  static final int PAGE = 0x05;
  static final int WAITING = 0x06;
  static final int END = 0x09;
  static final int FAILED = 0x0a;

  static final int SILENCE_MILLIS = 60_000;

  private static final int NONCE_SIZE = 16;
  private static final String CLIENT = "page client 1";
  private static final String SERVER = "page server 1";
  private static final SecureRandom NONCES = new SecureRandom();
  private static final Codec<PageRequest> REQUESTS = new Codec<>(PageRequest.class);

  final DataInputStream in;
  final DataOutputStream out;
  final PageFrames frames = new PageFrames(false);
  private final Socket socket;

  PageConnection(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    socket.setSoTimeout(SILENCE_MILLIS);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  void authenticateAsClient(Secret secret) throws IOException {
    byte[] nonces = exchangeNonces(NONCE_SIZE);
    prove(secret.sign(CLIENT, nonces));
    expect(secret.sign(SERVER, nonces));
  }

  /** Signs nothing for a caller that has not proved itself. */
  void authenticateAsServer(Secret secret) throws IOException {
    byte[] nonces = exchangeNonces(0);
    expect(secret.sign(CLIENT, nonces));
    prove(secret.sign(SERVER, nonces));
    socket.setSoTimeout(0);
  }

  void writeRequest(PageRequest request) throws IOException {
    byte[] bytes = REQUESTS.encode(request);
    out.writeShort(bytes.length);
    out.write(bytes);
    out.flush();
  }

  PageRequest readRequest() throws IOException {
    return REQUESTS.decode(in.readNBytes(in.readUnsignedShort()));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** The server's nonce, then the client's. */
  private byte[] exchangeNonces(int ownOffset) throws IOException {
    byte[] nonces = new byte[2 * NONCE_SIZE];
    NONCES.nextBytes(nonces);
    out.write(nonces, ownOffset, NONCE_SIZE);
    out.flush();
    in.readFully(nonces, NONCE_SIZE - ownOffset, NONCE_SIZE);
    return nonces;
  }

  private void prove(byte[] signature) throws IOException {
    out.write(signature);
    out.flush();
  }

  private void expect(byte[] signature) throws IOException {
    if (!MessageDigest.isEqual(signature, in.readNBytes(signature.length))) {
      throw new IOException("the two sides do not share a secret and a version");
    }
  }
}
