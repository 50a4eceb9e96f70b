package io.millrace.dataflow.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.files.FilePiece;
import io.millrace.dataflow.internal.files.InputStreams;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.LocalFileSystem;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FileSourceTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private Path root;

  @Before
  public void name() throws IOException {
    root = folder.newFolder().toPath();
  }

  /** Each file holds its own name. */
  private void create(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(root.resolve(name).getParent());
      Files.writeString(root.resolve(name), name);
    }
  }

  private List<String> read(String path) throws Exception {
    return io.read(Lines.utf8().from(root + "/" + path));
  }

  @Test
  public void readsFoldersInNameOrderAndHiddenFilesOnlyByName() throws Exception {
    create("b", "a/2", "a/1", "c/d/e", "_SUCCESS", ".hidden", "_temporary/x", "_id=1/f");

    assertThat(read("")).containsExactly("_id=1/f", "a/1", "a/2", "b", "c/d/e");
    assertThat(read("*")).isEqualTo(read(""));
    assertThat(read("_SUCCESS")).containsExactly("_SUCCESS");
    assertThat(read("_temporary")).containsExactly("_temporary/x");
    assertThat(read(".h*")).containsExactly(".hidden");
    assertThat(io.read(Lines.utf8().from(root + "/b", "file://" + root + "/a/1")))
        .containsExactly("b", "a/1");
  }

  @Test
  public void expandsGlobsButPrefersANameThatExists() throws Exception {
    create("a1", "a2", "a[1]", "b [x]/10:30.log", "b [x]/other", "c/d");

    assertThat(read("a[12]")).containsExactly("a1", "a2");
    assertThat(read("a[1]")).containsExactly("a[1]");
    assertThat(read("b [x]/*.log")).containsExactly("b [x]/10:30.log");
    assertThat(read("{c/d,a?,a1}")).containsExactly("a1", "a2", "c/d");
  }

  @Test
  public void takesAnyLocalNameWhicheverFileSystemHadoopHasCached() throws Exception {
    List<String> names =
        List.of("#?", "100%", "a b", "a%20b", "a,b", "a:b", "back\\slash", "c:/d", "x[", "{y");
    create(names.toArray(String[]::new));
    io.configuration().setBoolean("fs.file.impl.disable.cache", true);
    io.configuration().set("fs.file.impl", LocalFileSystem.class.getName());
    for (boolean fastPaths : List.of(true, false)) {
      io.configuration().setBoolean("millrace.fastpaths", fastPaths);
      assertThat(read("")).isEqualTo(names);
      for (String name : names) {
        assertThat(read(name)).containsExactly(name);
      }
    }
  }

  @Test
  public void aRelativeNameWithAColonHasNoScheme() throws Exception {
    create("projects/current/log-10:30");
    SandboxFileSystem.install(io.configuration(), root.toFile());
    assertThat(io.read(Lines.utf8().from("log-10:30"))).hasSize(1);
  }

  @Test
  public void namesAPathThatGivesNothingButAcceptsAnEmptyFolder() throws Exception {
    create("empty/_SUCCESS");
    assertThat(read("empty")).isEmpty();
    assertFails("missing", "does not exist");
    assertFails("empty/*.txt", "matches nothing");
    assertFails("open[", "does not exist");
    assertThatThrownBy(() -> io.read(Lines.utf8().from("")))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining("not a usable path");
  }

  @Test
  public void neverSkipsABrokenOrCircularLink() throws Exception {
    create("broken/a", "circular/a");
    Files.createSymbolicLink(root.resolve("broken/b"), Path.of("gone"));
    Files.createSymbolicLink(root.resolve("circular/b"), Path.of("."));
    assertFails("broken", "broken or circular link");
    assertFails("circular", "broken or circular link");
    assertThat(read("broken/a*")).containsExactly("broken/a");
  }

  private void assertFails(String path, String reason) {
    assertThatThrownBy(() -> read(path))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(root + "/" + path, reason);
  }

  @Test
  public void failsByNameIfAFileChangesAfterItWasListed() throws Exception {
    create("file");
    Path file = root.resolve("file");
    FileTime listed = Files.getLastModifiedTime(file);
    FileSource<String> source = Lines.utf8().from(file.toString());
    List<Split> splits = source.split(io);
    InputStream reading =
        InputStreams.open(((FilePiece) splits.get(0)).file(), 0, io.configuration());

    Files.setLastModifiedTime(file, FileTime.fromMillis(listed.toMillis() + 1000));
    assertThatThrownBy(() -> io.read(source, splits)).hasMessageContaining(file + " has changed");
    assertThatThrownBy(reading::close).hasMessageContaining(file + " has changed");

    Files.setLastModifiedTime(Files.writeString(file, "longer"), listed);
    assertThatThrownBy(() -> io.read(source, splits)).hasMessageContaining(file + " has changed");

    Files.delete(file);
    assertThatThrownBy(() -> io.read(source, splits))
        .isInstanceOf(DataflowException.class)
        .hasMessageContaining(file + " has been removed");
  }

  @Test
  public void readsThousandsOfTinyFilesWithLittleMemoryForEach() throws Exception {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < 5000; i++) {
      names.add("f" + (10_000 + i));
      Files.writeString(root.resolve(names.get(i)), names.get(i));
    }
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThat(read("")).isEqualTo(names);

    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / names.size())
        .isLessThan(40 << 10);
  }
}
