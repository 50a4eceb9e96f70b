package io.millrace.cli.compare.records;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.MapFile;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;

/** Compares the files of two output directories by name. */
public final class OutputFiles {
  private static final long SORTER_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);

  private final Formats formats;
  private final OpenOrder open;
  private final java.nio.file.Path scratch;
  private final Tally tally = new Tally();

  /**
   * Prepares one comparison.
   *
   * @param text whether a file of no recognized format is known to be text
   * @param scratch where sorting may spill
   */
  public OutputFiles(Configuration conf, boolean text, OpenOrder open, java.nio.file.Path scratch) {
    this.formats = new Formats(conf, text);
    this.open = open;
    this.scratch = scratch;
  }

  /** The committed files at any depth, by relative name. A missing directory has none. */
  public static Map<String, FileStatus> under(Path directory, Configuration conf)
      throws IOException {
    Map<String, FileStatus> found = new TreeMap<>();
    FileSystem files = directory.getFileSystem(conf);
    if (files.exists(directory)) {
      collect(files, directory, "", found);
    }
    return found;
  }

  private static void collect(
      FileSystem files, Path directory, String prefix, Map<String, FileStatus> found)
      throws IOException {
    for (FileStatus entry : files.listStatus(directory)) {
      String name = entry.getPath().getName();
      if (entry.isFile()) {
        found.put(prefix + name, entry);
      } else if (!name.equals(FileOutputCommitter.PENDING_DIR_NAME)) {
        collect(files, entry.getPath(), prefix + name + "/", found);
      }
    }
  }

  public void compare(
      Map<String, FileStatus> ours, Map<String, FileStatus> stock, Findings findings) {
    Set<String> names = new TreeSet<>(ours.keySet());
    names.addAll(stock.keySet());
    long bytes = 0;
    for (String name : names) {
      FileStatus a = ours.get(name);
      FileStatus b = stock.get(name);
      if (a != null && b != null) {
        bytes += a.getLen();
        if (!isMapFileIndex(name, names)) {
          compare(name, a.getPath(), b.getPath());
        }
      } else {
        long length = requireNonNull(a != null ? a : b).getLen();
        tally.add(
            a != null ? Difference.FILE_ONLY_OURS : Difference.FILE_ONLY_STOCK,
            1,
            name,
            () -> length + " bytes");
      }
    }
    findings.add(Verdict.SAME, "Files: " + names.size() + " compared, " + bytes + " bytes");
    tally.report(findings);
  }

  private void compare(String name, Path ours, Path stock) {
    // What holds for a reducer's own records need not hold for those it writes to named outputs.
    OpenOrder order =
        open == OpenOrder.VALUES && !name.startsWith("part-") ? OpenOrder.RECORDS : open;
    try {
      if (!formats.haveSameBytes(ours, stock)) {
        try (RowReader a = formats.open(ours);
            RowReader b = formats.open(stock)) {
          new FileComparison(name, order, a, b, tally).run(scratch, SORTER_BYTES);
        }
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      tally.add(
          Difference.BYTES,
          1,
          name,
          () -> Printable.of(Objects.toString(e.getMessage(), e.toString())));
    }
  }

  /** An index holds offsets into the data, which move with its order and compression. */
  private static boolean isMapFileIndex(String name, Set<String> names) {
    String directory = name.substring(0, name.lastIndexOf('/') + 1);
    return directory.startsWith("part-")
        && name.equals(directory + MapFile.INDEX_FILE_NAME)
        && names.contains(directory + MapFile.DATA_FILE_NAME);
  }
}
