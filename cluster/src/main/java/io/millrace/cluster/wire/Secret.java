package io.millrace.cluster.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What every caller of every port must know. It leaves its file only as signatures. */
public final class Secret {
  private static final String FILE = "secret";
  private static final String ALGORITHM = "HmacSHA256";
  private static final int SIZE = 32;
  private static final int RIGHTS_OF_OTHERS = 0b000_111_111;

  private final byte[] key;

  private Secret(byte[] key) {
    this.key = key;
  }

  /** Makes a new secret in a private directory that has none. */
  public static Secret create(Path directory) throws IOException {
    checkPrivate(directory);
    byte[] key = new byte[SIZE];
    new SecureRandom().nextBytes(key);
    var ownerOnly =
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    Files.write(Files.createFile(directory.resolve(FILE), ownerOnly), key);
    return new Secret(key);
  }

  /** Reads a directory's secret, unless someone else could have read or written it. */
  public static Secret read(Path directory) throws IOException {
    Path file = directory.resolve(FILE);
    checkPrivate(directory);
    checkPrivate(file);
    byte[] key = Files.readAllBytes(file);
    if (key.length != SIZE) {
      throw new IOException(file + " has " + key.length + " bytes, and a secret has " + SIZE);
    }
    return new Secret(key);
  }

  /** A signature that is of no use for another purpose. */
  public byte[] sign(String purpose, byte[] message) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      mac.update((purpose + "\0").getBytes(UTF_8));
      return mac.doFinal(message);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
    }
  }

  private static void checkPrivate(Path path) throws IOException {
    Map<String, Object> facts =
        Files.readAttributes(path, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
    if (!Integer.valueOf((int) new UnixSystem().getUid()).equals(facts.get("uid"))) {
      throw new IOException(path + " cannot keep a secret: it belongs to someone else");
    }
    if (!(facts.get("mode") instanceof Integer mode) || (mode & RIGHTS_OF_OTHERS) != 0) {
      throw new IOException(path + " cannot keep a secret: it is open to other users");
    }
  }
}
