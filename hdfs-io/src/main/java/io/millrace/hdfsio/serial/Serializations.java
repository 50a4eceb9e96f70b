package io.millrace.hdfsio.serial;

import io.millrace.core.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.WritableSerialization;

/** Makes encoders and decoders from the serializations that a configuration lists. */
public final class Serializations {
  private final Configuration conf;
  private final SerializationFactory factory;
  private final boolean fastPaths;

  public Serializations(Configuration conf) {
    this.conf = conf;
    this.factory = new SerializationFactory(conf);
    this.fastPaths = Settings.FAST_PATHS.get(conf);
  }

  public <T> ObjectEncoder<T> encoder(Class<T> type) throws IOException {
    return new ObjectEncoder<>(find(type).getSerializer(type), isPlainWritable(type));
  }

  public <T> ObjectDecoder<T> decoder(Class<T> type) throws IOException {
    return new ObjectDecoder<>(type, conf, find(type).getDeserializer(type), isPlainWritable(type));
  }

  /** Reads a single object. */
  public <T> T read(Class<T> type, InputStream in) throws IOException {
    Deserializer<T> deserializer = find(type).getDeserializer(type);
    deserializer.open(in);
    return deserializer.deserialize(null);
  }

  /** Whether fast paths may rely on the type's bytes being those of its {@code write} method. */
  public boolean isPlainWritable(Class<?> type) throws IOException {
    return fastPaths && find(type).getClass() == WritableSerialization.class;
  }

  private <T> Serialization<T> find(Class<T> type) throws IOException {
    Serialization<T> serialization = factory.getSerialization(type);
    if (serialization == null) {
      throw new IOException(
          "No serialization accepts "
              + type.getName()
              + ". Make it a Writable, or add its serialization to io.serializations");
    }
    return serialization;
  }
}
