package io.millrace.dataflow.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.Writing;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FileSinkTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final IoFixture io = new IoFixture();
  private Path root;
  private Path out;

  @Before
  public void name() throws IOException {
    root = folder.newFolder().toPath().toRealPath();
    out = root.resolve("out");
  }

  /** All that is below a folder, hidden or not. */
  static List<String> tree(Path top) throws IOException {
    try (Stream<Path> all = Files.walk(top)) {
      return all.skip(1).map(path -> top.relativize(path).toString()).sorted().toList();
    }
  }

  private static FileSink<String> to(Path path) {
    return Lines.utf8().to(path.toString());
  }

  private List<String> read(Path path) throws Exception {
    return io.read(Lines.utf8().from(path.toString()));
  }

  @Test
  public void writesAFileForEachPartWithRowsAndNothingElse() throws Exception {
    Path deep = root.resolve("a: [b], 100%41/out");
    io.writeParts(to(deep), List.of(List.of("a", ""), List.of(), List.of("é😀")));

    assertThat(tree(deep)).containsExactly("_SUCCESS", "part-00000", "part-00002");
    assertThat(root.toFile().list()).containsExactly("a: [b], 100%41");
    assertThat(deep.resolve("part-00000")).hasBinaryContent("a\n\n".getBytes(UTF_8));
    assertThat(read(deep)).containsExactly("a", "", "é😀");
  }

  @Test
  public void leavesOneFileForNoRowsEvenWithoutAnyPart() throws Exception {
    io.writeParts(to(out).compress(Compression.GZIP), List.of());
    assertThat(tree(out)).containsExactly("_SUCCESS", "part-00000.gz");
    assertThat(read(out)).isEmpty();

    io.writeParts(to(out).overwrite(), List.of(List.of(), List.of()));
    assertThat(tree(out)).containsExactly("_SUCCESS", "part-00000");
    assertThat(read(out)).isEmpty();
  }

  @Test
  public void readsBackLongLinesAndALeadingMarkInAnyCharacterSet() throws Exception {
    List<String> rows = List.of("\uFEFFfirst", "x".repeat(300_000), "\uFEFF", "😀?");
    for (Charset charset : List.of(UTF_8, UTF_16)) {
      io.write(Lines.in(charset).to(out.toString()).overwrite(), rows);
      assertThat(io.read(Lines.in(charset).from(out.toString()))).isEqualTo(rows);
    }
  }

  @Test
  public void refusesRowsThatWouldNotReadBack() throws Exception {
    assertThatThrownBy(() -> io.write(to(out), Arrays.asList("a", null)))
        .hasMessageContaining("null as a line");
    assertThatThrownBy(() -> io.write(to(out), List.of("a\nb")))
        .hasMessageContainingAll("a\\nb", "line break");
    assertThatThrownBy(() -> io.write(to(out), List.of("a\r"))).hasMessageContaining("line break");
    assertThatThrownBy(() -> io.write(to(out), List.of("half \uD83D")))
        .hasMessageContaining("UTF-8 cannot hold");
    assertThatThrownBy(() -> io.write(Lines.in(ISO_8859_1).to(out.toString()), List.of("5 €")))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll("5 €", "ISO-8859-1");
    assertThat(tree(root)).isEmpty();
  }

  @Test
  public void publishesOnlyTheAttemptsThatTheReceiptsName() throws Exception {
    Writing<String> writing = io.begin(to(out));
    io.attempt(writing, 0, List.of("earlier"));
    Serializable chosen = io.attempt(writing, 0, List.of("chosen"));
    io.attempt(writing, 0, List.of("later"));
    assertThat(out).doesNotExist();

    writing.commit(io.configuration(), List.of(chosen));
    assertThatThrownBy(() -> io.attempt(writing, 0, List.of("too late")))
        .hasMessageContaining("The write is over");

    assertThat(tree(root)).containsExactly("out", "out/_SUCCESS", "out/part-00000");
    assertThat(read(out)).containsExactly("chosen");
  }

  @Test
  public void publishesNothingIfAStagedFileHasBeenCut() throws Exception {
    Writing<String> writing = io.begin(to(out));
    Serializable receipt = io.attempt(writing, 0, List.of("whole"));
    List<String> staged = tree(root);
    Files.writeString(root.resolve(staged.get(staged.size() - 1)), "wh");

    assertThatThrownBy(() -> writing.commit(io.configuration(), List.of(receipt)))
        .hasMessageContaining("no longer has 6 bytes");
    assertThat(out).doesNotExist();
  }

  @Test
  public void abortLeavesNothingAndMayBeRepeated() throws Exception {
    Writing<String> writing = io.begin(to(root.resolve("not/yet/there")));
    Serializable receipt = io.attempt(writing, 0, List.of("a"));
    writing.abort(io.configuration());
    writing.abort(io.configuration());

    assertThatThrownBy(() -> writing.commit(io.configuration(), List.of(receipt)))
        .hasMessageContaining("has been removed");
    assertThat(tree(root)).isEmpty();
  }

  @Test
  public void clearsWhatADeadJobHadStaged() throws Exception {
    for (int round = 0; round < 2; round++) {
      io.attempt(io.begin(to(out).overwrite()), 0, List.of("dead"));
      io.write(to(out).overwrite(), List.of("alive"));
      assertThat(tree(root)).containsExactly("out", "out/_SUCCESS", "out/part-00000");
    }
  }

  @Test
  public void refusesAFolderWithDataUpFrontAndAtCommit() throws Exception {
    Files.createDirectory(out);
    Writing<String> writing = io.begin(to(out));
    Serializable receipt = io.attempt(writing, 0, List.of("mine"));
    Files.writeString(out.resolve("theirs"), "precious");

    assertThatThrownBy(() -> to(out).plan(io.configuration(), "id"))
        .isInstanceOf(DataflowException.class)
        .hasMessageContainingAll(out.toString(), "overwrite()");
    assertThatThrownBy(() -> writing.commit(io.configuration(), List.of(receipt)))
        .hasMessageContaining("not empty");
    writing.abort(io.configuration());
    assertThat(tree(root)).containsExactly("out", "out/theirs");
  }

  @Test
  public void refusesAFileAsTargetOrAboveIt() throws Exception {
    Files.writeString(out, "precious");
    for (Path target : List.of(out, out.resolve("below"))) {
      assertThatThrownBy(() -> io.write(to(target).overwrite(), List.of("a")))
          .hasMessageContaining("is a file, not a folder");
    }
    assertThat(out).hasContent("precious");
  }

  @Test
  public void keepsTheOldDataReadableUntilTheCommit() throws Exception {
    io.writeParts(to(out), List.of(List.of("old 0"), List.of("old 1")));
    Writing<String> writing = io.begin(to(out).overwrite());
    Serializable receipt = io.attempt(writing, 0, List.of("new"));
    assertThat(read(out)).containsExactly("old 0", "old 1");

    writing.commit(io.configuration(), List.of(receipt));
    assertThat(read(out)).containsExactly("new");
    assertThat(tree(root)).containsExactly("out", "out/_SUCCESS", "out/part-00000");
  }

  @Test
  public void keepsAPrivateTargetPrivate() throws Exception {
    Files.createDirectory(
        out, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Writing<String> writing = io.begin(to(out));
    Serializable receipt = io.attempt(writing, 0, List.of("secret"));
    assertThat(root.toFile().list()).containsExactly("out");

    writing.commit(io.configuration(), List.of(receipt));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(out)))
        .isEqualTo("rwx------");
  }

  @Test
  public void writesThroughALinkAndDeletesNothingThroughOne() throws Exception {
    Path real = root.resolve("real");
    Files.createSymbolicLink(out, Path.of("real"));
    io.write(to(out), List.of("first"));
    Path other = Files.createDirectory(root.resolve("other"));
    Files.writeString(other.resolve("kept"), "kept");
    Files.createSymbolicLink(real.resolve("link"), other);

    io.write(to(out).overwrite(), List.of("second"));

    assertThat(out).isSymbolicLink();
    assertThat(read(real)).containsExactly("second");
    assertThat(other.resolve("kept")).exists();
    assertThat(to(out).overwrite().plan(io.configuration(), "id").directories())
        .containsExactly("file:" + real);
  }

  @Test
  public void neverOverwritesTheRootHomeOrWorkingDirectory() throws Exception {
    SandboxFileSystem.install(io.configuration(), root.toFile());
    for (String path : List.of("/", "/users", "/users/me/", ".", "..", "/projects/x/../current")) {
      assertThatThrownBy(() -> Lines.utf8().to(path).overwrite().plan(io.configuration(), "id"))
          .as(path)
          .hasMessageContaining("home or working directory");
    }
    io.write(Lines.utf8().to("below").overwrite(), List.of("a"));
    assertThat(root.resolve("projects/current/below/part-00000")).hasContent("a");
  }

  @Test
  public void publishesNothingWhenTheDiskIsFull() throws Exception {
    SandboxFileSystem fs = SandboxFileSystem.install(io.configuration(), root.toFile());
    List<String> rows = Collections.nCopies(20_000, "enough to fill the buffers");
    for (String failing : List.of("write", "flush", "close")) {
      for (Compression compression : List.of(Compression.NONE, Compression.GZIP, Compression.LZ4)) {
        fs.inject(
            call -> {
              if (call.startsWith(failing)) {
                throw new IOException("No space left on device");
              }
            });
        assertThatThrownBy(() -> io.write(Lines.utf8().to("/out").compress(compression), rows))
            .hasMessageContainingAll("No space left", File.separator + ".millrace-staging");
        assertThat(tree(root)).isEmpty();
      }
    }
  }
}
