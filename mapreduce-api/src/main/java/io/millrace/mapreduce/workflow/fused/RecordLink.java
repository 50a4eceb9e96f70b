package io.millrace.mapreduce.workflow.fused;

import io.millrace.core.bytes.ByteSink;
import io.millrace.hdfsio.serial.ObjectDecoder;
import io.millrace.hdfsio.serial.ObjectEncoder;
import io.millrace.hdfsio.serial.Serializations;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/** A sequence file of Writables. Each record is two lengths, the key and the value. */
final class RecordLink extends Link {
  private static final int HEADER = 2 * Integer.BYTES;
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final Class<Object> keyClass;
  private final Class<Object> valueClass;
  private final ObjectEncoder<Object> keys;
  private final ObjectEncoder<Object> values;
  private final boolean skipsMapper;

  /** Where the writer's thread takes each record itself, once the mapper's has said so. */
  private @Nullable OutputCollector<Object, Object> diversion;

  @SuppressWarnings("unchecked") // Each record's classes are checked as it is written.
  RecordLink(Handover handover, JobConf producer, boolean skipsMapper) throws IOException {
    super(handover, producer);
    this.skipsMapper = skipsMapper;
    keyClass = (Class<Object>) producer.getOutputKeyClass();
    valueClass = (Class<Object>) producer.getOutputValueClass();
    Serializations serializations = new Serializations(producer);
    keys = serializations.encoder(keyClass);
    values = serializations.encoder(valueClass);
  }

  @Override
  void put(Object key, Object value) throws IOException {
    checkClass("key", key, keyClass);
    checkClass("value", value, valueClass);
    if (diversion == null) {
      append(key, value);
      handover.recordEnded();
      return;
    }
    try {
      diversion.collect(key, value);
    } catch (IOException | RuntimeException | Error e) {
      failed(e);
      throw e;
    }
  }

  private static void checkClass(String part, Object given, Class<?> declared) throws IOException {
    if (given.getClass() != declared) {
      throw new IOException(
          "wrong " + part + " class: " + given.getClass().getName() + " is not " + declared);
    }
  }

  private void append(Object key, Object value) throws IOException {
    ByteSink batch = handover.batch;
    int start = batch.claim(HEADER);
    try {
      keys.encode(key, batch);
      int keyEnd = batch.length();
      values.encode(value, batch);
      INT.set(batch.array(), start, keyEnd - start - HEADER);
      INT.set(batch.array(), start + Integer.BYTES, batch.length() - keyEnd);
    } catch (IOException | RuntimeException e) {
      batch.truncate(start);
      throw e;
    }
  }

  @Override
  public org.apache.hadoop.mapred.RecordReader<Object, Object> oldReader(JobConf conf)
      throws IOException {
    return new Decoder(conf);
  }

  @Override
  public boolean skipsMapper() {
    return skipsMapper;
  }

  @Override
  public void divertTo(OutputCollector<Object, Object> output, JobConf conf) throws IOException {
    diversion = seesOnlyBytes(conf) ? output : copying(output, conf);
    boolean open = true;
    while (open) {
      open = handover.nextBatch();
    }
  }

  /** Whether the partitioner can neither change a record nor tell it from its copy. */
  private boolean seesOnlyBytes(JobConf conf) {
    String partitioner =
        conf.get(
            conf.getUseNewMapper()
                ? MRJobConfig.PARTITIONER_CLASS_ATTR
                : "mapred.partitioner.class");
    return conf.getNumReduceTasks() == 1
        || (partitioner == null && keyClass.getPackage() == Text.class.getPackage());
  }

  private OutputCollector<Object, Object> copying(
      OutputCollector<Object, Object> output, JobConf conf) throws IOException {
    Decoder decoder = new Decoder(conf);
    Object keyCopy = decoder.createKey();
    Object valueCopy = decoder.createValue();
    return (key, value) -> {
      handover.batch.truncate(0);
      append(key, value);
      decoder.decode(0, keyCopy, valueCopy);
      output.collect(keyCopy, valueCopy);
    };
  }

  private final class Decoder extends Reader {
    private final ObjectDecoder<Object> keyDecoder;
    private final ObjectDecoder<Object> valueDecoder;
    private int position;

    Decoder(JobConf conf) throws IOException {
      super(keyClass, valueClass, conf);
      Serializations serializations = new Serializations(conf);
      keyDecoder = serializations.decoder(keyClass);
      valueDecoder = serializations.decoder(valueClass);
    }

    @Override
    public boolean next(Object key, Object value) throws IOException {
      while (position == handover.batch.length()) {
        if (!handover.nextBatch()) {
          return false;
        }
        position = 0;
      }
      position = decode(position, key, value);
      return true;
    }

    /** Reads the record at an offset of the batch, and returns where the next one starts. */
    int decode(int at, Object key, Object value) throws IOException {
      byte[] bytes = handover.batch.array();
      int keyLength = (int) INT.get(bytes, at);
      int valueLength = (int) INT.get(bytes, at + Integer.BYTES);
      keyDecoder.decode(key, bytes, at + HEADER, keyLength);
      valueDecoder.decode(value, bytes, at + HEADER + keyLength, valueLength);
      return at + HEADER + keyLength + valueLength;
    }
  }
}
