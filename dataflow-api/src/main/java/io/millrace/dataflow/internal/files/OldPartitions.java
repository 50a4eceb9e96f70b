package io.millrace.dataflow.internal.files;

import com.google.common.base.Splitter;
import io.millrace.dataflow.DataflowException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * The table in which a write replaces some partitions. In another layout or format than the
 * write's, its data would be deleted by mistake, or stay and be read along with the new rows.
 */
final class OldPartitions {
  private final Folders folders;
  private final Path table;
  private final FileLayout<?> layout;

  OldPartitions(Folders folders, Path table, FileLayout<?> layout) {
    this.folders = folders;
    this.table = table;
    this.layout = layout;
  }

  /** Judges by the first partition that holds anything, since a table may have very many. */
  void checkLayout() throws IOException {
    checkDownToData("", 0);
  }

  private boolean checkDownToData(String prefix, int depth) throws IOException {
    if (depth == layout.keys().size()) {
      return checkLeaf(prefix);
    }
    for (String name : names(prefix, depth)) {
      if (checkDownToData(prefix + name + "/", depth + 1)) {
        return true;
      }
    }
    return false;
  }

  /** The folders of one level, which must all be named after that level's key. */
  List<String> names(String prefix, int depth) throws IOException {
    List<String> names = folders.names(Locations.child(table, prefix));
    names.removeIf(name -> Locations.isHidden(name, true));
    for (String name : names) {
      PartitionFolder folder = PartitionFolder.parse(name);
      if (folder == null || !folder.key().equals(layout.keys().get(depth))) {
        throw refusal(prefix + name, "so it is not partitioned by " + keys());
      }
    }
    return names;
  }

  /** Checks a folder of the last level, and returns whether it holds anything. */
  boolean checkLeaf(String prefix) throws IOException {
    boolean filled = false;
    for (FileStatus entry : folders.list(Locations.child(table, prefix))) {
      String name = entry.getPath().getName();
      if (Locations.isHidden(name, entry.isDirectory())) {
        continue;
      }
      if (entry.isDirectory() && PartitionFolder.parse(name) != null) {
        throw refusal(prefix + name, "so it is partitioned by more than " + keys());
      }
      String extension = layout.writer().extension();
      if (entry.isFile() && !mayBeSameFormat(name, extension)) {
        throw refusal(prefix + name, "which is not in this write's format, " + extension);
      }
      filled = true;
    }
    return filled;
  }

  /** The format may stand before or after a compression, as in .csv.gz and .snappy.parquet. */
  private static boolean mayBeSameFormat(String name, String extension) {
    List<String> parts = Splitter.on('.').splitToList(name.toLowerCase(Locale.ROOT));
    for (int i = parts.size() - 1; i > 0; i--) {
      switch (parts.get(i)) {
        case "csv" -> {
          // Spark names tab-separated files so too.
          return extension.equals(".csv") || extension.equals(".tsv");
        }
        case "json", "jsonl", "ndjson" -> {
          return extension.equals(".jsonl");
        }
        case "tsv", "parquet", "orc", "avro" -> {
          return extension.equals("." + parts.get(i));
        }
        default -> {}
      }
    }
    return true;
  }

  private String keys() {
    return String.join(", ", layout.keys());
  }

  private DataflowException refusal(String entry, String conclusion) {
    return new DataflowException(
        "Cannot write "
            + Locations.show(table)
            + ": it holds "
            + entry
            + ", "
            + conclusion
            + ". Only overwrite() can change that");
  }
}
