package io.millrace.dataflow.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.core.task.IdleCores;
import io.millrace.dataflow.DataflowException;
import io.millrace.dataflow.internal.io.TaskScope;
import io.millrace.hdfsio.format.DecompressedInput;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.URI;
import java.nio.charset.Charset;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Opens listed files. What no retry can cure is a {@link DataflowException} that names the file: it
 * has changed, is truncated, or is not what its name says.
 */
public final class InputStreams {
  private InputStreams() {}

  /** Whether the file is compressed as a whole, as its name says. */
  public static boolean isCompressed(InputFile file, Configuration conf) {
    return Decoders.forFile(file, conf) != null;
  }

  /** The file's own bytes. */
  public static FSDataInputStream openRaw(InputFile file, Configuration conf) throws IOException {
    Path path = pathOf(file);
    return openUnchanged(file, path, Locations.fileSystem(path, conf));
  }

  /** The content from {@code start} on, which must be 0 if the file is compressed. */
  public static InputStream open(InputFile file, long start, Configuration conf)
      throws IOException {
    return open(file, start, null, conf, IdleCores.NONE);
  }

  /** The same in a task, where an idle core decompresses ahead. */
  public static InputStream open(InputFile file, long start, TaskScope scope) throws IOException {
    return open(file, start, null, scope.configuration(), scope.task().idleCores());
  }

  /**
   * The content as UTF-8, with its byte-order mark if it has one. Undecodable bytes come out as
   * invalid UTF-8. Only a UTF-8 file can be opened elsewhere than at 0.
   */
  public static InputStream openText(InputFile file, long start, Charset charset, TaskScope scope)
      throws IOException {
    return open(file, start, charset, scope.configuration(), scope.task().idleCores());
  }

  /** The same in the driver. */
  public static InputStream openText(
      InputFile file, long start, Charset charset, Configuration conf) throws IOException {
    return open(file, start, charset, conf, IdleCores.NONE);
  }

  private static InputStream open(
      InputFile file, long start, @Nullable Charset charset, Configuration conf, IdleCores cores)
      throws IOException {
    DecompressedInput.Decoder decoder = Decoders.forFile(file, conf);
    boolean transcodes = charset != null && !charset.equals(UTF_8);
    if (start != 0 && (decoder != null || transcodes)) {
      throw new IllegalArgumentException(file.name() + " can only be read from its start");
    }
    Path path = pathOf(file);
    FileSystem fs = Locations.fileSystem(path, conf);
    FSDataInputStream raw = openUnchanged(file, path, fs);
    InputStream in = raw;
    try {
      StoredBytes stored = new StoredBytes(file, path, fs, raw);
      if (decoder == null) {
        checkHead(file, raw.readNBytes(Signatures.HEAD_BYTES), charset);
        raw.seek(start);
        in = stored;
      } else {
        PushbackInputStream content =
            new PushbackInputStream(new Content(stored, decoder, cores), Signatures.HEAD_BYTES);
        in = content;
        byte[] head = content.readNBytes(Signatures.HEAD_BYTES);
        checkHead(file, head, charset);
        content.unread(head);
      }
      return charset != null && transcodes ? new Utf8Transcoder(in, charset) : in;
    } catch (IOException | RuntimeException | Error e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }

  private static void checkHead(InputFile file, byte[] head, @Nullable Charset charset) {
    String format = Signatures.binaryFormat(head);
    if (format != null) {
      throw new DataflowException(
          file.name() + " holds " + format + " data, not text. " + howToRead(format));
    }
    String marked = Signatures.markedCharset(head);
    if (charset != null && marked != null && !marked.startsWith(charset.name())) {
      throw new DataflowException(
          file.name()
              + " starts with the byte-order mark of "
              + marked
              + ", but is being read as "
              + charset
              + ". Name the file's character set with charset(...), or with Lines.in(...) for lines");
    }
  }

  private static String howToRead(String format) {
    return switch (format) {
      case "Parquet" -> "Read it with Parquet.of(...)";
      case "SequenceFile", "Avro" -> "Read it with HadoopFormats.read(...) and its input format";
      case "zip or Excel" -> "Unpack it, or save the sheet as CSV";
      case "xz", "7z", "rar", "lzo" -> "Unpack it";
      default -> "Compression is known by the file's extension: " + Decoders.READABLE;
    };
  }

  private static Path pathOf(InputFile file) {
    return new Path(URI.create(file.uri()));
  }

  private static FSDataInputStream openUnchanged(InputFile file, Path path, FileSystem fs)
      throws IOException {
    FSDataInputStream in;
    try {
      in = fs.open(path);
    } catch (FileNotFoundException e) {
      checkUnchanged(file, path, fs);
      throw new DataflowException("Cannot read " + file.name() + ": " + e.getMessage(), e);
    }
    try {
      // Only now, or the file could be replaced between the check and the opening.
      checkUnchanged(file, path, fs);
      return in;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(in);
      throw e;
    }
  }

  private static void checkUnchanged(InputFile file, Path path, FileSystem fs) throws IOException {
    FileStatus now = Locations.status(fs, path);
    if (now == null) {
      throw new DataflowException(file.name() + " has been removed since the job listed it");
    }
    if (now.getLen() != file.length() || now.getModificationTime() != file.modified()) {
      throw new DataflowException(
          file.name() + " has changed since the job listed it. Run again once it is at rest");
    }
  }

  /** A file's bytes. Closing them checks that they did not change while they were read. */
  private static final class StoredBytes extends BulkInput {
    private final InputFile file;
    private final Path path;
    private final FileSystem fs;
    private final InputStream in;
    private boolean failed;
    private boolean closed;

    StoredBytes(InputFile file, Path path, FileSystem fs, InputStream in) {
      this.file = file;
      this.path = path;
      this.fs = fs;
      this.in = in;
    }

    @Override
    int readSome(byte[] target, int offset, int length) throws IOException {
      failed = true;
      int count = in.read(target, offset, length);
      failed = false;
      return count;
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        in.close();
        checkUnchanged(file, path, fs);
      }
    }
  }

  /** Tells damaged content, which is final, from a failure of the storage, which may pass. */
  private static final class Content extends BulkInput {
    private final StoredBytes stored;
    private final InputStream in;

    Content(StoredBytes stored, DecompressedInput.Decoder decoder, IdleCores cores)
        throws IOException {
      this.stored = stored;
      if (stored.file.length() == 0) {
        throw new DataflowException(stored.file.name() + " is truncated: it has no bytes at all");
      }
      try {
        in = new DecompressedInput(stored.path, stored, stored.file.length(), decoder, cores);
      } catch (IOException | RuntimeException e) {
        if (stored.failed) {
          throw e;
        }
        throw damaged(e);
      }
    }

    @Override
    int readSome(byte[] target, int offset, int length) throws IOException {
      try {
        return in.read(target, offset, length);
      } catch (IOException | RuntimeException e) {
        if (stored.failed) {
          throw e;
        }
        throw damaged(e);
      }
    }

    private DataflowException damaged(Exception cause) {
      String detail = cause.getMessage() == null ? cause.toString() : cause.getMessage();
      return new DataflowException(
          stored.file.name()
              + " is truncated, damaged or not compressed as its name says ("
              + detail
              + ")",
          cause);
    }

    @Override
    public void close() throws IOException {
      try (stored) {
        in.close();
      }
    }
  }
}
