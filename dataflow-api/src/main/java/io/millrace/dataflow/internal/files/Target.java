package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.io.BadRow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.slf4j.LoggerFactory;

/**
 * The folder that a write is for: whether it may be written, and how finished files get there.
 *
 * <p>A missing target appears with one rename. An existing one is swapped with two. Where that
 * cannot be done, as for a mount point or below a read-only folder, its entries are replaced.
 */
final class Target {
  static final String SUCCESS = "_SUCCESS";

  private static final String STAGING = ".millrace-staging-";

  private final Folders folders;
  private final Path path;
  private final WriteMode mode;
  private final FileLayout<?> layout;
  private final List<String> keys;
  private final OldPartitions oldPartitions;

  Target(Folders folders, Path path, WriteMode mode, FileLayout<?> layout) {
    this.folders = folders;
    this.path = path;
    this.mode = mode;
    this.layout = layout;
    keys = layout.keys();
    oldPartitions = new OldPartitions(folders, path, layout);
  }

  /** Refuses a target that holds what this write must not replace. */
  void check() throws IOException {
    if (mode != WriteMode.CREATE && folders.holdsHomeOrWork(path)) {
      throw refusal("it is or holds the home or working directory, which is never overwritten");
    }
    FileStatus status = folders.status(path);
    if (status == null) {
      return;
    }
    if (!status.isDirectory()) {
      throw refusal("it is a file, not a folder");
    }
    if (mode == WriteMode.OVERWRITE_PARTITIONS) {
      oldPartitions.checkLayout();
    } else if (mode == WriteMode.CREATE
        && !Replacement.within(folders, path).isPending()
        && !entries(path).isEmpty()) {
      throw refusal(
          "it already exists and is not empty. Remove it, or "
              + (layout.writer().type() == BadRow.class
                  ? "use Rejects.to(sink.overwrite()) with a sink such as JsonLines.of(BadRow.class).to(folder)"
                  : "ask for overwrite()"));
    }
  }

  private DataflowException refusal(String reason) {
    return new DataflowException("Cannot write " + Locations.show(path) + ": " + reason);
  }

  /**
   * The hidden folder for all writes of this target. It is in the target, or else as near as there
   * is a folder, so it is on the same device and no more readable than the target.
   */
  Path stagingArea() throws IOException {
    Path nearest = path;
    FileStatus status = folders.status(nearest);
    while (status == null && !nearest.isRoot()) {
      nearest = nearest.getParent();
      status = folders.status(nearest);
    }
    if (status != null && !status.isDirectory()) {
      throw refusal(Locations.show(nearest) + " is a file, not a folder");
    }
    CRC32 digest = new CRC32();
    digest.update(path.toUri().getPath().getBytes(UTF_8));
    return Locations.child(nearest, STAGING + Long.toHexString(digest.getValue()));
  }

  /** Settles a commit that a crash has interrupted. */
  void recover() throws IOException {
    if (!path.isRoot()) {
      Replacement.of(folders, path).recover();
    }
    Replacement.within(folders, path).recover();
  }

  /** Publishes a folder's entries. If this fails, the target is as it was. */
  void publish(Path ready) throws IOException {
    check();
    FileStatus old = folders.status(path);
    if (old == null) {
      folders.create(path.getParent());
      folders.move(ready, path);
    } else if (mode == WriteMode.OVERWRITE_PARTITIONS) {
      replacePartitions(ready);
    } else if (!swap(ready, old)) {
      replaceEntries(ready, entries(path), folders.names(ready));
    }
  }

  private boolean swap(Path ready, FileStatus old) throws IOException {
    // A new folder would lack these settings, and a shell would be left in the deleted one.
    if (old.hasAcl() || old.isErasureCoded() || folders.holdsHomeOrWork(path)) {
      return false;
    }
    Replacement whole = Replacement.of(folders, path);
    try {
      folders.copyAccess(old, ready);
      whole.swap(ready, path.getName());
      return true;
    } catch (IOException e) {
      if (whole.isPending() || !folders.exists(ready)) {
        throw e;
      }
      LoggerFactory.getLogger(Target.class).debug("Cannot swap {} as a whole", path, e);
      return false;
    }
  }

  /** The mark of success is the first to go and the last to come. */
  private void replaceEntries(Path ready, List<String> removed, List<String> added)
      throws IOException {
    if (removed.remove(SUCCESS)) {
      removed.add(0, SUCCESS);
    }
    added.remove(SUCCESS);
    added.add(SUCCESS);
    Replacement.within(folders, path).replace(ready, removed, added);
  }

  private List<String> entries(Path folder) throws IOException {
    List<String> names = folders.names(folder);
    names.removeIf(name -> name.startsWith(STAGING) || name.equals(Replacement.WITHIN));
    return names;
  }

  private void replacePartitions(Path ready) throws IOException {
    List<String> removed = new ArrayList<>();
    for (String mark : List.of(SUCCESS, "." + SUCCESS + ".crc")) {
      if (folders.exists(Locations.child(path, mark))) {
        removed.add(mark);
      }
    }
    findReplaced(ready, "", 0, removed);
    List<String> added = new ArrayList<>();
    findAdded(ready, "", 0, added);
    replaceEntries(ready, removed, added);
  }

  /** Finds the old leaves with the values of a new one, however they were escaped. */
  private void findReplaced(Path fresh, String prefix, int depth, List<String> removed)
      throws IOException {
    for (String name : oldPartitions.names(prefix, depth)) {
      Path same = Locations.child(fresh, requireNonNull(PartitionFolder.parse(name)).name());
      if (!folders.exists(same)) {
        continue;
      }
      if (depth == keys.size() - 1) {
        oldPartitions.checkLeaf(prefix + name + "/");
        removed.add(prefix + name);
      } else {
        findReplaced(same, prefix + name + "/", depth + 1, removed);
      }
    }
  }

  /** Finds the new leaves, or the highest folders above them that the target lacks. */
  private void findAdded(Path ready, String prefix, int depth, List<String> added)
      throws IOException {
    for (String name : folders.names(Locations.child(ready, prefix))) {
      String entry = prefix + name;
      if (depth < keys.size() - 1
          && !name.equals(SUCCESS)
          && folders.exists(Locations.child(path, entry))) {
        findAdded(ready, entry + "/", depth + 1, added);
      } else {
        added.add(entry);
      }
    }
  }
}
