package io.millrace.cluster.scratch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.local.OwnerLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ScratchCollectorTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** Holds a scratch directory with a file in it until it is killed. */
  public static final class Holder {
    private static ScratchDirectory held;

    public static void main(String[] args) throws IOException {
      held = new ScratchDirectory(Path.of(args[0]));
      System.out.println(Files.createFile(held.get().resolve("spill")));
      System.in.read();
    }
  }

  @Test(timeout = 60_000)
  public void aDirectoryGoesOnlyOnceItsProcessHasDied() throws Exception {
    Path parent = folder.getRoot().toPath();
    Path own = new ScratchDirectory(parent).get();
    ScratchDirectory sibling = new ScratchDirectory(parent);
    Path siblingsFile = Files.createFile(sibling.get().resolve("spill"));
    Path preserved = folder.newFolder("millrace-job_1_0001").toPath();
    Runnable collector = new ScratchCollector(own, new Configuration(false));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Process other =
        new ProcessBuilder(java, "-cp", classPath, Holder.class.getName(), parent.toString())
            .start();
    Path spill;
    try {
      spill = Path.of(other.inputReader(UTF_8).readLine());
      collector.run();
      assertThat(spill).exists();
    } finally {
      other.destroyForcibly().waitFor();
    }
    collector.run();

    assertThat(spill.getParent()).doesNotExist();
    assertThat(List.of(own, siblingsFile, preserved)).allMatch(Files::exists);
    sibling.delete();
  }

  @Test
  public void theMaterializedPagesOfADeadProcessGoWithItIfTheirFileSystemIsAtHand()
      throws Exception {
    Path parent = folder.newFolder("local").toPath();
    Path pages = folder.newFolder("job_1_0001").toPath();
    Path dead = Files.createDirectory(parent.resolve("millrace-dead"));
    Files.createFile(dead.resolve(OwnerLock.FILE));
    Files.writeString(dead.resolve("job_1_0001" + ExchangeNote.SUFFIX), "file:" + pages);
    Path elsewhere = dead.resolve("job_1_0002" + ExchangeNote.SUFFIX);
    Files.writeString(elsewhere, "unknown://store/job_1_0002");
    Runnable collector =
        new ScratchCollector(new ScratchDirectory(parent).get(), new Configuration());

    collector.run();
    assertThat(pages).doesNotExist();
    assertThat(elsewhere).exists();

    Files.delete(elsewhere);
    collector.run();
    assertThat(dead).doesNotExist();
  }
}
