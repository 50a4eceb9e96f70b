package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.mapreduce.testing.Engines;
import io.millrace.mapreduce.testing.JobResult;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.reflect.ReflectDatumWriter;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.JavaSerializationComparator;
import org.apache.hadoop.io.serializer.Serialization;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.io.serializer.avro.AvroReflectSerializable;
import org.apache.hadoop.io.serializer.avro.AvroReflectSerialization;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.junit.Rule;
import org.junit.Test;

/** Keys and values that are not Writables, against stock Hadoop. */
@SuppressWarnings("SameNameButDifferent") // Hadoop calls both contexts Context.
public class SerializationsTest {
  @Rule public final Engines engines = new Engines();

  @Test
  public void javaSerializationCarriesKeysAndValues() throws Exception {
    assertCounts(
        JavaSerialization.class, Strings.class, String.class, JavaSerializationComparator.class);
  }

  @Test
  public void aJobsOwnSerializationCarriesKeysAndValues() throws Exception {
    assertCounts(UtfSerialization.class, Strings.class, String.class, ByteOrder.class);
  }

  @Test
  public void avroReflectionCarriesKeysAndValues() throws Exception {
    assertCounts(UnbufferedAvro.class, Words.class, Word.class, ByteOrder.class);
  }

  @SuppressWarnings("rawtypes") // As Job declares them.
  private void assertCounts(
      Class<?> serialization,
      Class<? extends Mapper> mapper,
      Class<?> type,
      Class<? extends RawComparator> order)
      throws Exception {
    Path input = engines.write("input", "b\na\nb\nc\n".repeat(50));

    JobResult result =
        engines.assertAgree(
            job -> {
              job.getConfiguration()
                  .setStrings(
                      "io.serializations",
                      WritableSerialization.class.getName(),
                      serialization.getName());
              FileInputFormat.addInputPath(job, input);
              job.setMapperClass(mapper);
              job.setMapOutputKeyClass(type);
              job.setMapOutputValueClass(type);
              job.setSortComparatorClass(order);
              job.setReducerClass(Measuring.class);
            });

    assertThat(result.lines()).containsExactly("a\t100", "b\t200", "c\t100");
  }

  public static class Strings extends Mapper<Object, Text, String, String> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line.toString(), line + "!");
    }
  }

  public static class Words extends Mapper<Object, Text, Word, Word> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(Word.of(line.toString()), Word.of(line + "!"));
    }
  }

  public static class Measuring extends Reducer<Object, Object, Object, Integer> {
    @Override
    protected void reduce(Object key, Iterable<Object> values, Context context)
        throws IOException, InterruptedException {
      int length = 0;
      for (Object value : values) {
        length += value.toString().length();
      }
      context.write(key, length);
    }
  }

  public static class Word implements AvroReflectSerializable {
    private String text = "";

    static Word of(String text) {
      Word word = new Word();
      word.text = text;
      return word;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** Hadoop's own serializer never flushes, so it cannot carry map output even there. */
  public static class UnbufferedAvro extends AvroReflectSerialization {
    @Override
    public Serializer<Object> getSerializer(Class<Object> type) {
      DatumWriter<Object> writer = new ReflectDatumWriter<>(type);
      return new Serializer<>() {
        private Encoder encoder;

        @Override
        public void open(OutputStream out) {
          encoder = EncoderFactory.get().directBinaryEncoder(out, null);
        }

        @Override
        public void serialize(Object datum) throws IOException {
          writer.write(datum, encoder);
        }

        @Override
        public void close() {}
      };
    }
  }

  public static class ByteOrder implements RawComparator<Object> {
    @Override
    public int compare(byte[] a, int aStart, int aLength, byte[] b, int bStart, int bLength) {
      return WritableComparator.compareBytes(a, aStart, aLength, b, bStart, bLength);
    }

    @Override
    public int compare(Object a, Object b) {
      return a.toString().compareTo(b.toString());
    }
  }

  public static class UtfSerialization implements Serialization<String> {
    @Override
    public boolean accept(Class<?> type) {
      return type == String.class;
    }

    @Override
    public Serializer<String> getSerializer(Class<String> type) {
      return new Utf();
    }

    @Override
    public Deserializer<String> getDeserializer(Class<String> type) {
      return new Utf();
    }
  }

  private static class Utf implements Serializer<String>, Deserializer<String> {
    private DataOutputStream out;
    private DataInputStream in;

    @Override
    public void open(OutputStream stream) {
      out = new DataOutputStream(stream);
    }

    @Override
    public void open(InputStream stream) {
      in = new DataInputStream(stream);
    }

    @Override
    public void serialize(String text) throws IOException {
      out.writeUTF(text);
    }

    @Override
    public String deserialize(String reused) throws IOException {
      return in.readUTF();
    }

    @Override
    public void close() {}
  }
}
