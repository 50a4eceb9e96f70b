package io.millrace.dataflow.internal.files;

import io.millrace.dataflow.internal.files.FileListing.Found;
import io.millrace.dataflow.internal.io.SourcePlanning;
import io.millrace.dataflow.internal.io.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.BlockLocation;

/** Cuts files into the pieces that tasks read. */
public final class FilePieces {
  /** Typical of compressed text. */
  private static final int ASSUMED_RATIO = 4;

  private static final int PROBE_BYTES = 8 << 10;

  private FilePieces() {}

  /** At least one piece for each file, an empty one too. */
  public static List<FilePiece> cut(
      List<Found> files, FileReader.Cutting cutting, SourcePlanning planning) throws IOException {
    boolean[] compressed = new boolean[files.size()];
    long total = 0;
    for (int i = 0; i < compressed.length; i++) {
      InputFile file = files.get(i).file();
      compressed[i] = InputStreams.isCompressed(file, planning.configuration());
      total += file.length() * (compressed[i] ? ASSUMED_RATIO : 1);
    }
    long size = Math.max(1, planning.splitBytes(total));
    List<FilePiece> pieces = new ArrayList<>();
    for (int i = 0; i < compressed.length; i++) {
      Found found = files.get(i);
      long length = found.file().length();
      long start = 0;
      if (!compressed[i] && cutting != FileReader.Cutting.NOWHERE) {
        // The last piece may be a tenth larger, rather than leave a sliver.
        for (; length - start - size > size / 10; start += size) {
          pieces.add(piece(found, start, start + size, size));
        }
      }
      pieces.add(
          piece(found, start, length, compressed[i] ? length * ASSUMED_RATIO : length - start));
    }
    return pieces;
  }

  private static FilePiece piece(Found found, long start, long end, long bytes) throws IOException {
    return new FilePiece(found.file(), start, end, bytes, hosts(found, (start + end) / 2), null);
  }

  private static List<String> hosts(Found found, long offset) throws IOException {
    for (BlockLocation block : found.blocks()) {
      if (offset < block.getOffset() + block.getLength()) {
        List<String> hosts = List.of(block.getHosts());
        // What a file system without locality answers.
        return hosts.equals(List.of("localhost")) ? List.of() : hosts;
      }
    }
    return List.of();
  }

  /** Equally long ranges at equal distances. None if some piece is not simply its own bytes. */
  public static List<Split> probes(List<Split> splits, int count) {
    long total = 0;
    for (Split split : splits) {
      FilePiece piece = (FilePiece) split;
      if (piece.bytes() != piece.end() - piece.start()) {
        return List.of();
      }
      total += piece.bytes();
    }
    long stride = total / Math.max(1, count);
    if (stride <= PROBE_BYTES) {
      return splits;
    }
    List<Split> probes = new ArrayList<>();
    // The next range starts here, counted from the start of the piece in hand.
    long next = (stride - PROBE_BYTES) / 2;
    for (Split split : splits) {
      FilePiece piece = (FilePiece) split;
      for (; next < piece.bytes(); next += stride) {
        long start = piece.start() + Math.max(0, next);
        long end = Math.min(piece.end(), piece.start() + next + PROBE_BYTES);
        probes.add(
            new FilePiece(piece.file(), start, end, end - start, piece.hosts(), piece.note()));
        if (next + PROBE_BYTES > piece.bytes()) {
          break;
        }
      }
      next -= piece.bytes();
    }
    return probes;
  }
}
