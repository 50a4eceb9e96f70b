package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.graph.Payload;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;

/**
 * What one task has committed under algorithm 1. A commit deletes its task's directory before it
 * renames its own, so an attempt that was given up can remove the files of its successor.
 *
 * @param contested whether an earlier attempt had permission, and so may yet do that
 */
public record CommitReceipt(
    String job, String directory, long files, long bytes, boolean contested) {
  /** All zeros if the directory is missing. */
  static CommitReceipt of(String job, Path directory, boolean contested, Configuration conf)
      throws IOException {
    try {
      ContentSummary found = directory.getFileSystem(conf).getContentSummary(directory);
      return new CommitReceipt(
          job, directory.toString(), found.getFileCount(), found.getLength(), contested);
    } catch (FileNotFoundException e) {
      return new CommitReceipt(job, directory.toString(), 0, 0, contested);
    }
  }

  /**
   * Throws unless the files of each of a job's receipts are as its task left them, and out of a
   * zombie's reach.
   */
  public static void checkAll(Payload receipts, JobContext job) throws IOException {
    DataInputStream in = receipts.open();
    while (in.available() > 0) {
      CommitReceipt receipt =
          new CommitReceipt(
              in.readUTF(), in.readUTF(), in.readLong(), in.readLong(), in.readBoolean());
      if (receipt.job.equals(job.getJobID().toString())) {
        receipt.check(job.getConfiguration());
      }
    }
  }

  Payload toPayload() throws IOException {
    ByteSink out = new ByteSink(256);
    out.writeUTF(job);
    out.writeUTF(directory);
    out.writeLong(files);
    out.writeLong(bytes);
    out.writeBoolean(contested);
    return Payload.of(Arrays.copyOf(out.array(), out.length()));
  }

  private void check(Configuration conf) throws IOException {
    Path place = new Path(directory);
    if (contested && files > 0) {
      // A job's commit takes every directory there, but a zombie knows only the former name.
      Path fenced = place.suffix("_fenced");
      FileSystem system = place.getFileSystem(conf);
      if (system.exists(place) && !system.rename(place, fenced)) {
        throw new IOException("Cannot rename " + place + " to " + fenced);
      }
      place = fenced;
    }
    CommitReceipt now = of(job, place, contested, conf);
    if (now.files != files || now.bytes != bytes) {
      throw new IOException(
          "A task committed %s files of %s bytes to %s, but %s files of %s bytes are there now"
              .formatted(files, bytes, directory, now.files, now.bytes));
    }
  }
}
