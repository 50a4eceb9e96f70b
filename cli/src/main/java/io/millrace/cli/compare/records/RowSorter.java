package io.millrace.cli.compare.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.common.io.Closer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sorts records, on disk once they pass a budget. */
final class RowSorter implements Closeable {
  private static final int FAN_IN = 16;
  private static final int ROW_OVERHEAD_BYTES = 128;

  private final Path directory;
  private final long budgetBytes;
  private final List<Row> held = new ArrayList<>();
  private final Deque<Path> runs = new ArrayDeque<>();
  private final Closer lastMerge = Closer.create();
  private long heldBytes;

  RowSorter(Path directory, long budgetBytes) {
    this.directory = directory;
    this.budgetBytes = budgetBytes;
  }

  void add(Row row) throws IOException {
    held.add(row);
    heldBytes += ROW_OVERHEAD_BYTES + row.key().length() + row.value().length();
    if (heldBytes > budgetBytes) {
      Collections.sort(held);
      writeRun(held.iterator());
      held.clear();
      heldBytes = 0;
    }
  }

  /** May be called once, after the last record was added. */
  PeekingIterator<Row> sorted() throws IOException {
    while (runs.size() > FAN_IN) {
      try (Closer merge = Closer.create()) {
        writeRun(Iterators.mergeSorted(takeRuns(merge), Comparator.naturalOrder()));
      }
    }
    Collections.sort(held);
    List<Iterator<Row>> sources = takeRuns(lastMerge);
    sources.add(held.iterator());
    return Iterators.peekingIterator(Iterators.mergeSorted(sources, Comparator.naturalOrder()));
  }

  private void writeRun(Iterator<Row> rows) throws IOException {
    Path run = Files.createTempFile(directory, "run", "");
    runs.add(run);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(run)))) {
      while (rows.hasNext()) {
        Row row = rows.next();
        out.writeBoolean(true);
        write(row.key(), out);
        write(row.value(), out);
      }
      out.writeBoolean(false);
    }
  }

  /** Opens the oldest runs, which the closer then deletes. */
  private List<Iterator<Row>> takeRuns(Closer closer) throws IOException {
    List<Iterator<Row>> taken = new ArrayList<>();
    while (taken.size() < FAN_IN && !runs.isEmpty()) {
      Path run = runs.remove();
      closer.register(() -> Files.delete(run));
      DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(run)));
      closer.register(in);
      taken.add(rows(in));
    }
    return taken;
  }

  private static Iterator<Row> rows(DataInputStream in) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Row computeNext() {
        try {
          return in.readBoolean() ? new Row(read(in), read(in)) : endOfData();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    };
  }

  private static void write(String bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length());
    out.write(bytes.getBytes(ISO_8859_1));
  }

  private static String read(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    lastMerge.close();
    for (Path run : runs) {
      Files.delete(run);
    }
  }
}
