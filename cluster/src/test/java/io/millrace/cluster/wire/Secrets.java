package io.millrace.cluster.wire;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.rules.TemporaryFolder;

/** A rule that makes secrets, each in a private directory. */
public final class Secrets extends TemporaryFolder {
  public Path privateDirectory() throws IOException {
    return Files.createTempDirectory(getRoot().toPath(), "private");
  }

  public Secret another() throws IOException {
    return Secret.create(privateDirectory());
  }
}
