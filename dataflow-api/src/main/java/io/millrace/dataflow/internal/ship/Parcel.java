package io.millrace.dataflow.internal.ship;

import io.millrace.hdfsio.pages.ExchangeDirectory;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.UUID;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.jspecify.annotations.Nullable;

/** Bytes in transit: inside a message if they are few, and otherwise in a file of the job. */
public final class Parcel implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MAX_INLINE_BYTES = 256 << 10;

  /** The job's private directory, which is opened only when a parcel needs it. */
  public interface Depot {
    ExchangeDirectory directory() throws IOException;
  }

  private final byte[] inline;
  private final @Nullable String file;

  private Parcel(byte[] inline, @Nullable String file) {
    this.inline = inline;
    this.file = file;
  }

  public InputStream open(Depot depot) throws IOException {
    return file == null
        ? new ByteArrayInputStream(inline)
        : new BufferedInputStream(depot.directory().openFile(file), MAX_INLINE_BYTES);
  }

  public void discard(Depot depot) throws IOException {
    if (file != null) {
      depot.directory().deleteFile(file);
    }
  }

  /** Takes the bytes of one parcel. */
  public static final class Packer extends ThresholdingOutputStream {
    private final Depot depot;
    private final ByteArrayOutputStream inline = new ByteArrayOutputStream();
    private OutputStream out = inline;
    private @Nullable String file;

    public Packer(Depot depot) {
      super(MAX_INLINE_BYTES);
      this.depot = depot;
    }

    /** Closes the stream. */
    public Parcel seal() throws IOException {
      close();
      return new Parcel(inline.toByteArray(), file);
    }

    @Override
    protected OutputStream getOutputStream() {
      return out;
    }

    @Override
    protected void thresholdReached() throws IOException {
      file = "parcel-" + UUID.randomUUID();
      out = depot.directory().createFile(file);
      inline.writeTo(out);
      inline.reset();
    }
  }
}
