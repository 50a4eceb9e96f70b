package io.millrace.cluster.wire;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Rule;
import org.junit.Test;

public class SecretTest {
  private static final byte[] MESSAGE = {1, 2, 3};

  @Rule public final Secrets secrets = new Secrets();

  @Test
  public void onlyTheSameSecretAndPurposeGiveTheSameSignature() throws IOException {
    Path directory = secrets.privateDirectory();
    byte[] signature = Secret.create(directory).sign("a", MESSAGE);

    assertThat(Files.getPosixFilePermissions(directory.resolve("secret")))
        .isEqualTo(fromString("rw-------"));
    assertThat(Secret.read(directory).sign("a", MESSAGE)).isEqualTo(signature);
    assertThat(Secret.read(directory).sign("b", MESSAGE)).isNotEqualTo(signature);
    assertThat(secrets.another().sign("a", MESSAGE)).isNotEqualTo(signature);
  }

  @Test
  public void aFileOrDirectoryThatOthersMayReadIsRefused() throws IOException {
    for (String name : new String[] {"secret", ""}) {
      Path directory = secrets.privateDirectory();
      Secret.create(directory);
      Files.setPosixFilePermissions(directory.resolve(name), fromString("rwxr-----"));

      assertThatIOException()
          .isThrownBy(() -> Secret.read(directory))
          .withMessage(
              directory.resolve(name) + " cannot keep a secret: it is open to other users");
    }
  }
}
