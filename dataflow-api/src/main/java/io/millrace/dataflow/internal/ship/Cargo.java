package io.millrace.dataflow.internal.ship;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Bytes of the driver's that tasks need. They go to a job once, however often they are used. */
public final class Cargo implements Serializable {
  private static final long serialVersionUID = 1;

  private final String id;
  private final transient @Nullable ByteSource content;
  private final @Nullable Parcel parcel;

  public Cargo(ByteSource content) {
    this(Long.toHexString(ThreadLocalRandom.current().nextLong()), content, null);
  }

  private Cargo(String id, @Nullable ByteSource content, @Nullable Parcel parcel) {
    this.id = id;
    this.content = content;
    this.parcel = parcel;
  }

  public String id() {
    return id;
  }

  /** In the driver: the cargo as tasks get it. */
  public Cargo sendTo(Parcel.Depot depot) throws IOException {
    Parcel.Packer packer = new Parcel.Packer(depot);
    try (packer) {
      Objects.requireNonNull(content).copyTo(packer);
    }
    return new Cargo(id, null, packer.seal());
  }

  public InputStream open(Parcel.Depot depot) throws IOException {
    return parcel != null ? parcel.open(depot) : Objects.requireNonNull(content).openStream();
  }
}
