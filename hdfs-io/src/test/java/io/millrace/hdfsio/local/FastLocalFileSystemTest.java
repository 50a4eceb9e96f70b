package io.millrace.hdfsio.local;

import static io.millrace.hdfsio.local.LocalFileSystems.fast;
import static io.millrace.hdfsio.local.LocalFileSystems.outcome;
import static io.millrace.hdfsio.local.LocalFileSystems.read;
import static io.millrace.hdfsio.local.LocalFileSystems.stock;
import static io.millrace.hdfsio.local.LocalFileSystems.write;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FastLocalFileSystemTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private static String describe(FileStatus status) {
    return status.getPath().toUri()
        + " "
        + status.getLen()
        + " "
        + status.isDirectory()
        + " "
        + status.getBlockSize()
        + " "
        + status.getReplication()
        + " "
        + status.getModificationTime()
        + " "
        + status.getPermission()
        + " "
        + status.getOwner()
        + " "
        + status.getGroup()
        + " "
        + outcome(status::getSymlink);
  }

  private static List<String> list(FileSystem fs, Path path) throws IOException {
    List<String> entries = new ArrayList<>();
    for (RemoteIterator<LocatedFileStatus> i = fs.listLocatedStatus(path); i.hasNext(); ) {
      LocatedFileStatus status = i.next();
      entries.add(describe(status) + Arrays.toString(status.getBlockLocations()));
    }
    return entries;
  }

  private <T extends FileSystem> T inFolder(T fs) {
    fs.setWorkingDirectory(new Path(folder.getRoot().getPath()));
    return fs;
  }

  @Test
  public void statusesAndListingsAreHadoops() throws IOException {
    LocalFileSystem stock = inFolder(stock());
    LocalFileSystem fast = inFolder(fast());
    write(stock, new Path("d/a b%20#?"), new byte[7]);
    write(stock, new Path("d/empty"), new byte[0]);
    stock.mkdirs(new Path("d/sticky"));
    stock.setPermission(new Path("d/sticky"), new FsPermission((short) 01770));
    java.nio.file.Path directory = folder.getRoot().toPath().resolve("d");
    Files.createFile(directory.resolve("c:d"));
    Files.createSymbolicLink(directory.resolve("link"), directory.resolve("sticky"));
    Files.createSymbolicLink(directory.resolve("dangling"), java.nio.file.Path.of("nowhere"));
    for (String name :
        List.of("d", "d/a b%20#?", "d/sticky", "d/link", "d/dangling", "d/empty/x", "none")) {
      for (Path path : List.of(new Path(name), new Path(folder.getRoot().getPath(), name))) {
        assertThat(inspect(fast, path)).as(name).isEqualTo(inspect(stock, path));
      }
    }
    assertThat(list(fast, new Path("d"))).hasSize(5);
  }

  private static List<Object> inspect(FileSystem fs, Path path) {
    return List.of(
        outcome(() -> fs.exists(path)),
        outcome(() -> describe(fs.getFileStatus(path))),
        outcome(() -> describe(fs.getFileLinkStatus(path))),
        outcome(() -> fs.getLinkTarget(path)),
        outcome(() -> read(fs, path).length),
        outcome(() -> list(fs, path)));
  }

  @Test
  public void changesLeaveTheModesThatHadoopLeaves() throws IOException {
    for (String umask : List.of("022", "077", "000")) {
      assertThat(change(fast(FsPermission.UMASK_LABEL, umask)))
          .isEqualTo(change(stock(FsPermission.UMASK_LABEL, umask)));
    }
  }

  private List<Object> change(LocalFileSystem fs) throws IOException {
    java.nio.file.Path root = folder.newFolder().toPath();
    Files.setAttribute(root, "unix:mode", 02755);
    fs.setWorkingDirectory(new Path(root.toString()));
    Path file = write(fs, new Path("a/b/file"), new byte[3]);
    fs.mkdirs(new Path("c/d"), new FsPermission((short) 01775));
    fs.create(new Path("c/own"), new FsPermission((short) 0764), true, 1, (short) 1, 1, null)
        .close();
    fs.setPermission(write(fs, new Path("c/changed"), new byte[1]), new FsPermission((short) 0640));
    FileStatus status = fs.getFileStatus(file);
    fs.setOwner(file, status.getOwner(), status.getGroup());
    write(fs.getRaw(), new Path("raw"), new byte[2]);
    try (FSDataOutputStream out = fs.getRaw().append(new Path("raw"))) {
      out.write(1);
    }
    List<Object> results = new ArrayList<>();
    results.add(outcome(() -> fs.create(file, false)));
    results.add(outcome(() -> fs.create(new Path("a"))));
    results.add(outcome(() -> fs.create(new Path(file, "below"))));
    results.add(outcome(() -> fs.mkdirs(file)));
    results.add(outcome(() -> fs.delete(new Path("a"), false)));
    results.add(fs.rename(file, new Path("moved")));
    fs.setWriteChecksum(false);
    write(fs, new Path("c/changed"), new byte[5]);
    try (var tree = Files.walk(root)) {
      for (java.nio.file.Path entry : tree.sorted().toList()) {
        results.add(
            root.relativize(entry)
                + " "
                + Files.getAttribute(entry, "unix:mode")
                + " "
                + Files.size(entry));
      }
    }
    return results;
  }

  @Test
  public void installYieldsToTheUsersClass() {
    Configuration conf = new Configuration(false);
    FastLocalFileSystem.install(conf);
    assertThat(conf.get("fs.file.impl")).isEqualTo(FastLocalFileSystem.class.getName());
    conf.set("fs.file.impl", "my.Own");
    FastLocalFileSystem.install(conf);
    assertThat(conf.get("fs.file.impl")).isEqualTo("my.Own");
  }

  @Test
  public void linksLeadToTheirTargetsAndHideFilesOfTheSameName() throws IOException {
    for (String fastPaths : List.of("true", "false")) {
      FastLocalFileSystem fs = fast(Settings.FAST_PATHS.key(), fastPaths);
      java.nio.file.Path cache = folder.newFolder().toPath();
      fs.setWorkingDirectory(new Path(folder.newFolder().getPath()));
      write(fs, new Path(cache + "/dir/target"), new byte[] {1, 2});
      write(fs, new Path("list"), new byte[] {9});
      write(fs, new Path("list2"), new byte[] {8});
      fs.setLinks(Map.of("list", cache.resolve("dir/target"), "archive", cache.resolve("dir")));

      assertThat(read(fs, new Path("list"))).containsExactly(1, 2);
      assertThat(read(fs, new Path("list2"))).containsExactly(8);
      assertThat(read(fs.getRaw(), fs.makeQualified(new Path("./archive/target"))))
          .containsExactly(1, 2);
      assertThat(fs.listStatus(new Path("archive")))
          .extracting(FileStatus::getPath)
          .containsExactly(fs.makeQualified(new Path("archive/target")));
      assertThat(fs.listStatus(new Path(".")))
          .extracting(status -> status.getPath().getName())
          .containsExactlyInAnyOrder("list", "list2", "archive");

      assertThat(fs.rename(new Path("list"), new Path("moved"))).isTrue();
      assertThat(read(fs, new Path("moved"))).containsExactly(1, 2);
      assertThat(fs.delete(new Path("archive"), true)).isTrue();
      assertThat(fs.exists(new Path("archive"))).isFalse();
      assertThat(cache.resolve("dir").toFile().list())
          .containsExactlyInAnyOrder("target", ".target.crc");
    }
  }
}
