package io.millrace.dataflow.internal.ship;

import io.millrace.core.graph.Payload;
import io.millrace.dataflow.internal.Erased;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;

/** Java serialization, which is the only way to ship a lambda. */
public final class Shipping {
  /** Puts a cargo where tasks can read it. */
  public interface Loader {
    Cargo load(Cargo cargo) throws IOException;
  }

  private Shipping() {}

  public static Payload pack(Serializable value, Loader loader) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new LoadingStream(bytes, loader)) {
      out.writeObject(value);
    }
    return Payload.of(bytes.toByteArray());
  }

  /** For what holds no cargo. */
  public static Payload pack(Serializable value) throws IOException {
    return pack(value, cargo -> cargo);
  }

  public static <T> T unpack(Payload payload, Class<T> type, ClassLoader classes)
      throws IOException, ClassNotFoundException {
    try (ObjectInputStream in = new ClassLoaderObjectInputStream(classes, payload.open())) {
      return Erased.cast(type.cast(in.readObject()));
    }
  }

  private static final class LoadingStream extends ObjectOutputStream {
    private final Loader loader;

    LoadingStream(ByteArrayOutputStream bytes, Loader loader) throws IOException {
      super(bytes);
      this.loader = loader;
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object object) throws IOException {
      return object instanceof Cargo cargo ? loader.load(cargo) : object;
    }
  }
}
