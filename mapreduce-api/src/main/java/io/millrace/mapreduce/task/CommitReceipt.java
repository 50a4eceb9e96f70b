package io.millrace.mapreduce.task;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.graph.Payload;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.JobContext;

/**
 * What one task has committed under algorithm 1. A commit deletes its task's directory before it
 * renames its own, so an attempt that was given up can remove the files of its successor.
 */
public record CommitReceipt(String job, String directory, long files, long bytes) {
  /** All zeros if the directory is missing. */
  static CommitReceipt of(String job, Path directory, Configuration conf) throws IOException {
    try {
      ContentSummary found = directory.getFileSystem(conf).getContentSummary(directory);
      return new CommitReceipt(job, directory.toString(), found.getFileCount(), found.getLength());
    } catch (FileNotFoundException e) {
      return new CommitReceipt(job, directory.toString(), 0, 0);
    }
  }

  /** Throws unless the files of each of a job's receipts are as its task left them. */
  public static void checkAll(Payload receipts, JobContext job) throws IOException {
    DataInputStream in = receipts.open();
    while (in.available() > 0) {
      CommitReceipt receipt =
          new CommitReceipt(in.readUTF(), in.readUTF(), in.readLong(), in.readLong());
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
    return Payload.of(Arrays.copyOf(out.array(), out.length()));
  }

  private void check(Configuration conf) throws IOException {
    CommitReceipt now = of(job, new Path(directory), conf);
    if (now.files != files || now.bytes != bytes) {
      throw new IOException(
          "A task committed %s files of %s bytes to %s, but %s files of %s bytes are there now"
              .formatted(files, bytes, directory, now.files, now.bytes));
    }
  }
}
