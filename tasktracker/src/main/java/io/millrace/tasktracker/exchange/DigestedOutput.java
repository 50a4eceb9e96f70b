package io.millrace.tasktracker.exchange;

import com.google.common.hash.Hasher;
import io.millrace.core.page.Page;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Sums up each partition's records in their order, wherever the pages happen to end. */
public final class DigestedOutput implements EdgeOutput {
  /** Two polynomials make 64 bits, and processors have instructions for both. */
  private static final class Sums {
    final CRC32C first = new CRC32C();
    final CRC32 second = new CRC32();
    long length;
  }

  private final EdgeOutput output;
  private final Map<Integer, Sums> partitions = new TreeMap<>();

  public DigestedOutput(EdgeOutput output) {
    this.output = output;
  }

  public void addTo(Hasher digest) {
    digest.putInt(partitions.size());
    partitions.forEach(
        (partition, sums) ->
            digest
                .putInt(partition)
                .putLong(sums.length)
                .putLong(sums.first.getValue())
                .putLong(sums.second.getValue()));
  }

  @Override
  public int partitions() {
    return output.partitions();
  }

  @Override
  public void add(int partition, Page page) throws IOException {
    Sums sums = partitions.computeIfAbsent(partition, none -> new Sums());
    sums.first.update(page.bytes(), 0, page.length());
    sums.second.update(page.bytes(), 0, page.length());
    sums.length += page.length();
    output.add(partition, page);
  }

  @Override
  public void finish() throws IOException {
    output.finish();
  }

  @Override
  public void abandon() {
    output.abandon();
  }
}
