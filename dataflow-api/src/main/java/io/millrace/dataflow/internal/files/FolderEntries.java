package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.DataflowException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.fs.RemoteIterator;

/** Lists one folder for a reader, and fails where that would silently miss data. */
final class FolderEntries {
  private FolderEntries() {}

  /** The entries that a filter accepts, in the order of their names. */
  static List<FileStatus> list(FileSystem fs, Path folder, PathFilter filter, boolean withHidden)
      throws IOException {
    Map<String, FileStatus> entries = new TreeMap<>();
    Set<String> names = new HashSet<>();
    for (FileStatus entry : all(fs, folder)) {
      String name = entry.getPath().getName();
      names.add(name);
      if ((withHidden || !Locations.isHidden(name, entry.isDirectory()))
          && filter.accept(entry.getPath())) {
        entries.put(name, entry);
      }
    }
    checkNoCommitIsPending(new Folders(fs), folder, names, filter);
    if (Locations.isLocal(folder)) {
      checkNoneWasDropped(folder, names, filter);
    }
    return new ArrayList<>(entries.values());
  }

  private static void checkNoCommitIsPending(
      Folders folders, Path folder, Set<String> names, PathFilter filter) throws IOException {
    for (String name : names) {
      String swapped = Replacement.swappedName(name);
      if (name.equals(Replacement.WITHIN)) {
        Replacement.within(folders, folder).checkNotPending();
      } else if (swapped != null && !names.contains(swapped)) {
        Path missing = Locations.child(folder, swapped);
        if (!Locations.isHidden(swapped, true) && filter.accept(missing)) {
          Replacement.of(folders, missing).checkNotPending();
        }
      }
    }
  }

  private static List<FileStatus> all(FileSystem fs, Path folder) throws IOException {
    if (Locations.isLocal(folder)) {
      return List.of(fs.listStatus(folder));
    }
    // HDFS sends the blocks' hosts along, which saves a call for each file.
    List<FileStatus> entries = new ArrayList<>();
    for (RemoteIterator<LocatedFileStatus> i = fs.listLocatedStatus(folder); i.hasNext(); ) {
      entries.add(i.next());
    }
    return entries;
  }

  /** Hadoop leaves out the local entries that it cannot look at. */
  private static void checkNoneWasDropped(Path folder, Set<String> listed, PathFilter filter)
      throws IOException {
    File local = Locations.localFile(folder);
    for (String name : FileUtil.list(local)) {
      if (!listed.contains(name) && !Locations.isHidden(name, name.contains("="))) {
        Path path = Locations.child(folder, name);
        if (filter.accept(path)) {
          throw new DataflowException(
              "Cannot read "
                  + Locations.show(path)
                  + ": it is a broken or circular link, its folder is changing, or its name is not"
                  + " in the character set of this locale, which LC_ALL=C.UTF-8 would cure");
        }
      }
    }
  }
}
