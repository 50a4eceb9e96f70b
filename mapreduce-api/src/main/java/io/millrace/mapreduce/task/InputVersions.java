package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.hdfsio.serial.Serializations;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.slf4j.LoggerFactory;

/**
 * Puts the versions of a split's files before the split, so that a task that runs again cannot read
 * other data than the job began with. A first attempt reads what it finds, as on Hadoop.
 */
public final class InputVersions {
  private static final long NO_ID = -1;

  /** The wrappers of {@code MultipleInputs}, which are not public. */
  private static final String TAGGED = "org.apache.hadoop.mapreduce.lib.input.TaggedInputSplit";

  private static final String OLD_TAGGED = "org.apache.hadoop.mapred.lib.TaggedInputSplit";

  private final Configuration conf;
  private final Serializations serializations;
  private final Map<Path, FileStatus> listed = new HashMap<>();

  /** For the splits of one job. */
  public InputVersions(Configuration conf) {
    this.conf = conf;
    serializations = new Serializations(conf);
  }

  /** Takes a split as Hadoop's client writes it: the name of its class, and then its fields. */
  public byte[] stamp(byte[] split) throws IOException {
    ByteSink out = new ByteSink(split.length + 256);
    for (FileStatus file : filesOf(split)) {
      out.writeBoolean(true);
      Text.writeString(out, file.getPath().toUri().toString());
      out.writeLong(file.getLen());
      out.writeLong(file.getModificationTime());
      out.writeLong(idOf(file));
    }
    out.writeBoolean(false);
    out.write(split, 0, split.length);
    return Arrays.copyOf(out.array(), out.length());
  }

  /** Leaves the stream at the split. */
  static void check(DataInputStream stamped, HadoopAttempt attempt) throws IOException {
    while (stamped.readBoolean()) {
      String uri = Text.readString(stamped);
      long length = stamped.readLong();
      long modified = stamped.readLong();
      long id = stamped.readLong();
      if (attempt.engine.attempt().number() > 0) {
        Path path = new Path(URI.create(uri));
        FileStatus now = path.getFileSystem(attempt.conf).getFileStatus(path);
        boolean untouched = now.getLen() == length && now.getModificationTime() == modified;
        // HDFS cannot write within a file, so the same one still has the split's bytes.
        boolean appended = id != NO_ID && idOf(now) == id && now.getLen() >= length;
        if (!untouched && !appended) {
          throw new IOException(
              path + " has changed since the job listed it. Run again once it is at rest");
        }
      }
    }
  }

  private static long idOf(FileStatus file) {
    return file instanceof HdfsFileStatus onHdfs ? onHdfs.getFileId() : NO_ID;
  }

  private List<FileStatus> filesOf(byte[] split) {
    List<FileStatus> files = new ArrayList<>();
    try {
      for (Path path : pathsOf(new DataInputStream(new ByteArrayInputStream(split)))) {
        FileStatus file = listed.get(path);
        if (file == null) {
          file = path.getFileSystem(conf).getFileStatus(path);
          listed.put(path, file);
        }
        if (file.isFile()) {
          files.add(file);
        }
      }
    } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
      // Generators name files that do not exist, and some splits can be read only in a task.
      LoggerFactory.getLogger(InputVersions.class).debug("A split's files have no version", e);
    }
    return files;
  }

  private List<Path> pathsOf(DataInputStream in) throws IOException, ClassNotFoundException {
    String name = Text.readString(in);
    if (name.equals(OLD_TAGGED)) {
      name = Text.readString(in);
    } else if (name.equals(TAGGED)) {
      name = Text.readString(in);
      Text.skip(in); // Its format.
      Text.skip(in); // Its mapper.
    }
    Class<?> type = Class.forName(name, false, conf.getClassLoader());
    if (FileSplit.class.isAssignableFrom(type)) {
      return List.of(((FileSplit) serializations.read(type, in)).getPath());
    } else if (CombineFileSplit.class.isAssignableFrom(type)) {
      return List.of(((CombineFileSplit) serializations.read(type, in)).getPaths());
    } else if (org.apache.hadoop.mapred.FileSplit.class.isAssignableFrom(type)) {
      return List.of(
          ((org.apache.hadoop.mapred.FileSplit) serializations.read(type, in)).getPath());
    }
    return List.of();
  }
}
