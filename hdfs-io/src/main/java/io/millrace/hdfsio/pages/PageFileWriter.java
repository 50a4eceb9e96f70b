package io.millrace.hdfsio.pages;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.bytes.Bytes;
import io.millrace.core.page.Page;
import io.millrace.core.page.PageFrames;
import io.millrace.core.page.PageOrigin;
import io.millrace.core.tracker.AttemptId;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;
import org.apache.hadoop.fs.Path;

/** Writes one producer's pages. Without {@link #finish}, no reader accepts the file. */
public final class PageFileWriter implements Closeable {
  private final Path file;
  private final FSDataOutputStream out;
  private final AttemptId producer;
  private final PageFrames frames;
  private final ByteSink[] lists;

  PageFileWriter(
      Path file, FSDataOutputStream out, AttemptId producer, int partitions, boolean compress) {
    this.file = file;
    this.out = out;
    this.producer = producer;
    frames = new PageFrames(compress);
    lists = new ByteSink[partitions];
    for (int partition = 0; partition < partitions; partition++) {
      lists[partition] = new ByteSink(32);
      lists[partition].writeInt(partition);
      lists[partition].writeInt(0);
    }
  }

  public void write(int partition, Page page) throws IOException {
    ByteSink list = lists[partition];
    int sequence = Bytes.getInt(list.array(), Integer.BYTES);
    Bytes.putInt(list.array(), Integer.BYTES, sequence + 1);
    list.writeLong(out.getPos());
    try {
      frames.write(out, PageOrigin.of(producer, partition, sequence), page);
    } catch (IOException | FSError e) {
      throw cannotWrite(e);
    }
  }

  /** Writes the index and closes the file. */
  public void finish() throws IOException {
    try {
      ByteSink table = new ByteSink(Long.BYTES * (lists.length + 2));
      for (ByteSink list : lists) {
        table.writeLong(out.getPos());
        list.writeInt(PageFrames.checksum(list.array(), list.length()));
        out.write(list.array(), 0, list.length());
      }
      table.writeLong(out.getPos());
      table.writeInt(lists.length);
      table.writeInt(ExchangeDirectory.MARK);
      out.write(table.array(), 0, table.length());
      out.close();
    } catch (IOException | FSError e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      out.close();
    } catch (FSError e) {
      throw cannotWrite(e);
    }
  }

  private IOException cannotWrite(Throwable cause) {
    return new IOException("Cannot write " + file + ": " + cause.getMessage(), cause);
  }
}
