package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Finds the data files that a user's paths stand for. For one use. */
public final class FileListing {
  /** A file and where its blocks are. A local one has none. */
  public record Found(InputFile file, List<BlockLocation> blocks) {}

  private final Configuration conf;
  private final List<FolderFilter> filters;
  private final List<Found> found = new ArrayList<>();
  private final Set<String> keys = new TreeSet<>();
  private final Set<Path> settled = new HashSet<>();

  public FileListing(Configuration conf, List<FolderFilter> filters) {
    this.conf = conf;
    this.filters = filters;
  }

  public List<Found> list(List<String> paths) {
    for (String path : paths) {
      try {
        add(path);
      } catch (IOException e) {
        throw new DataflowException("Cannot list " + path + ": " + e.getMessage(), e);
      }
    }
    for (FolderFilter filter : filters) {
      if (!found.isEmpty() && keys.stream().noneMatch(filter::appliesTo)) {
        throw new DataflowException(
            "No folder of "
                + String.join(", ", paths)
                + " is named "
                + filter.key()
                + "=VALUE. The keys there are "
                + keys);
      }
    }
    for (FolderFilter filter : filters) {
      found.removeIf(each -> !filter.accepts(valueFor(filter, each.file), each.file.name()));
    }
    return found;
  }

  private static @Nullable String valueFor(FolderFilter filter, InputFile file) {
    String value = null;
    for (Map.Entry<String, @Nullable String> folder : file.partitionValues().entrySet()) {
      if (filter.appliesTo(folder.getKey())) {
        value = folder.getValue();
      }
    }
    return value;
  }

  private void add(String text) throws IOException {
    Path path = Locations.resolve(text, conf);
    FileSystem fs = Locations.fileSystem(path, conf);
    FileStatus literal = Locations.status(fs, path);
    boolean isGlob = literal == null && Globs.isPattern(text);
    List<FileStatus> roots =
        literal != null ? List.of(literal) : isGlob ? Globs.expand(fs, path) : List.of();
    if (roots.isEmpty()) {
      checkNotMovedByCommit(new Folders(fs), Locations.real(path));
      throw new DataflowException(
          Locations.show(path) + (isGlob ? " matches nothing" : " does not exist"));
    }
    for (FileStatus root : roots) {
      checkNoCommitAbove(new Folders(fs), root);
      add(fs, root, valuesAt(root.getPath().getParent()));
    }
  }

  private static void checkNotMovedByCommit(Folders folders, Path missing) throws IOException {
    for (Path each = missing; !each.isRoot(); each = each.getParent()) {
      Replacement.of(folders, each).checkNotPending();
      Replacement.within(folders, each.getParent()).checkNotPending();
    }
  }

  /** A partition that is read on its own may belong to a table that is half replaced. */
  private void checkNoCommitAbove(Folders folders, FileStatus root) throws IOException {
    Path folder = root.isDirectory() ? root.getPath() : root.getPath().getParent();
    while (PartitionFolder.parse(folder.getName()) != null && settled.add(folder.getParent())) {
      folder = folder.getParent();
      Replacement.within(folders, folder).checkNotPending();
    }
  }

  private void add(FileSystem fs, FileStatus entry, Map<String, @Nullable String> above)
      throws IOException {
    Path path = entry.getPath();
    if (!entry.isDirectory()) {
      addFile(fs, entry, above);
      return;
    }
    PartitionFolder folder = PartitionFolder.parse(path.getName());
    Map<String, @Nullable String> values = with(above, folder);
    if (folder != null) {
      for (FolderFilter filter : filters) {
        if (filter.appliesTo(folder.key())
            && !filter.accepts(folder.value(), Locations.show(path))) {
          return;
        }
      }
    }
    for (FileStatus child : FolderEntries.list(fs, path, any -> true, false)) {
      add(fs, child, values);
    }
  }

  private void addFile(FileSystem fs, FileStatus status, Map<String, @Nullable String> values)
      throws IOException {
    Path path = status.getPath();
    String name = Locations.show(path);
    List<BlockLocation> blocks = List.of();
    if (!Locations.isLocal(path)) {
      blocks =
          List.of(
              status instanceof LocatedFileStatus located
                  ? located.getBlockLocations()
                  : fs.getFileBlockLocations(status, 0, status.getLen()));
    } else if (status.getLen() == 0 && !Locations.localFile(path).isFile()) {
      throw new DataflowException(
          name + " is a pipe or a device, which cannot be read twice. Save it to a file first");
    }
    String uri = path.toUri().toString();
    found.add(
        new Found(
            new InputFile(uri, name, status.getLen(), status.getModificationTime(), values),
            blocks));
  }

  /** The values of a folder and all above it, so that one partition can be read on its own. */
  private Map<String, @Nullable String> valuesAt(@Nullable Path folder) {
    return folder == null || !folder.toUri().getPath().contains("=")
        ? Collections.emptyMap()
        : with(valuesAt(folder.getParent()), PartitionFolder.parse(folder.getName()));
  }

  private Map<String, @Nullable String> with(
      Map<String, @Nullable String> above, @Nullable PartitionFolder folder) {
    if (folder == null) {
      return above;
    }
    keys.add(folder.key());
    Map<String, @Nullable String> values = new LinkedHashMap<>(above);
    values.put(folder.key(), folder.value());
    return Collections.unmodifiableMap(values);
  }
}
