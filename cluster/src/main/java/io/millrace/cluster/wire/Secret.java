package io.millrace.cluster.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import io.millrace.core.local.PrivateDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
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
  private static final int WRITABLE_BY_ALL = 0b000_000_010;
  private static final FileAttribute<?> OWNER_ONLY =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

  private final Path file;

  /** Keyed, and only ever cloned, which is cheaper than making one. */
  private final Mac keyed;

  private Secret(Path file, byte[] key) {
    this.file = file;
    try {
      keyed = Mac.getInstance(ALGORITHM);
      keyed.init(new SecretKeySpec(key, ALGORITHM));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
    }
  }

  /** Makes a new secret in a private directory that has none. */
  public static Secret create(Path directory) throws IOException {
    check(directory, RIGHTS_OF_OTHERS);
    Files.write(Files.createFile(directory.resolve(FILE), OWNER_ONLY), newKey());
    return readFile(directory);
  }

  /** Reads a directory's secret, unless someone else could have read or written it. */
  public static Secret read(Path directory) throws IOException {
    check(directory, RIGHTS_OF_OTHERS);
    return readFile(directory);
  }

  /** The secret of a daemon's home, which is made if need be. */
  public static Secret provideInHome(Path home) throws IOException {
    if (!Files.isDirectory(home)) {
      Files.createDirectories(home, PrivateDirectory.ownerOnly());
    }
    check(home.toRealPath(), WRITABLE_BY_ALL);
    if (!Files.exists(home.resolve(FILE), LinkOption.NOFOLLOW_LINKS)) {
      generate(home);
    }
    return readFile(home);
  }

  /** The secret of a client's home. Others may list that directory, since the user made it. */
  public static Secret readInHome(Path home) throws IOException {
    if (!Files.exists(home.resolve(FILE))) {
      throw new IOException(
          "There is no secret in "
              + home.resolve(FILE)
              + ". If no jobtracker runs yet, start one, as with 'millrace cluster start'."
              + " Otherwise set millrace.home to its own, or copy the file from there");
    }
    check(home.toRealPath(), WRITABLE_BY_ALL);
    return readFile(home);
  }

  public Path file() {
    return file;
  }

  /** A signature that is of no use for another purpose. */
  public byte[] sign(String purpose, byte[] message) {
    return sign(purpose, ByteBuffer.wrap(message));
  }

  /** The same for the bytes that remain in a buffer. */
  public byte[] sign(String purpose, ByteBuffer message) {
    try {
      Mac mac = (Mac) keyed.clone();
      mac.update(purpose.getBytes(UTF_8));
      mac.update((byte) 0);
      mac.update(message);
      return mac.doFinal();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException("The JDK's " + ALGORITHM + " can be cloned", e);
    }
  }

  /** The file appears whole, and of several daemons that start at once the first one's stays. */
  private static void generate(Path directory) throws IOException {
    Path draft = Files.createTempFile(directory, FILE, null, OWNER_ONLY);
    try {
      Files.write(draft, newKey(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.createLink(directory.resolve(FILE), draft);
    } catch (FileAlreadyExistsException e) {
      // Another was first.
    } finally {
      Files.delete(draft);
    }
  }

  private static byte[] newKey() {
    byte[] key = new byte[SIZE];
    new SecureRandom().nextBytes(key);
    return key;
  }

  private static Secret readFile(Path directory) throws IOException {
    Path file = directory.resolve(FILE);
    check(file, RIGHTS_OF_OTHERS);
    byte[] key = Files.readAllBytes(file);
    if (key.length != SIZE) {
      throw new IOException(file + " has " + key.length + " bytes, and a secret has " + SIZE);
    }
    return new Secret(file, key);
  }

  private static void check(Path path, int forbiddenRights) throws IOException {
    Map<String, Object> facts =
        Files.readAttributes(path, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
    if (!Integer.valueOf((int) new UnixSystem().getUid()).equals(facts.get("uid"))) {
      throw new IOException(path + " cannot keep a secret: it belongs to someone else");
    }
    if (!(facts.get("mode") instanceof Integer mode) || (mode & forbiddenRights) != 0) {
      throw new IOException(path + " cannot keep a secret: it is open to other users");
    }
  }
}
