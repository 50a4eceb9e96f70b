package io.millrace.hdfsio.serial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.core.bytes.ByteSink;
import io.millrace.core.settings.Settings;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.junit.Test;

public class SerializationsTest {
  private final Configuration conf = new Configuration(false);

  /** Works only with the streams that Hadoop passes, and finds that out half way. */
  public static class StreamBound extends IntWritable {
    @Override
    public void write(DataOutput out) throws IOException {
      super.write(out);
      ((DataOutputStream) out).flush();
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      super.readFields(in);
      ((DataInputStream) in).mark(0);
    }
  }

  public static class ConfiguredWritable extends Configured implements Writable {
    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }

  @Test
  public void writablesKeepTheirBytesWithFastPathsOnAndOff() throws IOException {
    for (boolean fast : new boolean[] {true, false}) {
      conf.setBoolean(Settings.FAST_PATHS.key(), fast);
      Serializations serializations = new Serializations(conf);
      assertThat(serializations.isPlainWritable(Text.class)).isEqualTo(fast);
      ByteSink sink = new ByteSink(0);
      sink.write(9);
      serializations.encoder(Text.class).encode(new Text("ab"), sink);
      sink.write(7);
      assertThat(Arrays.copyOf(sink.array(), sink.length())).containsExactly(9, 2, 'a', 'b', 7);

      ObjectDecoder<Text> decoder = serializations.decoder(Text.class);
      Text reused = new Text("longer");
      assertThat(decoder.decode(reused, sink.array(), 1, 4)).isSameAs(reused).hasToString("ab");
      assertThat(decoder.unread()).isEqualTo(1);
      assertThatThrownBy(() -> decoder.decode(null, sink.array(), 1, 2))
          .isInstanceOf(EOFException.class);
    }
  }

  @Test
  public void aWritableThatCastsItsStreamStillWorks() throws IOException {
    Serializations serializations = new Serializations(conf);
    StreamBound original = new StreamBound();
    original.set(42);
    ByteSink sink = new ByteSink(0);
    serializations.encoder(StreamBound.class).encode(original, sink);
    assertThat(sink.length()).isEqualTo(4);
    ObjectDecoder<StreamBound> decoder = serializations.decoder(StreamBound.class);
    assertThat(decoder.decode(null, sink.array(), 0, 4).get()).isEqualTo(42);
    assertThat(decoder.unread()).isZero();
  }

  @Test
  public void aNewObjectGetsTheConfiguration() throws IOException {
    ObjectDecoder<ConfiguredWritable> decoder =
        new Serializations(conf).decoder(ConfiguredWritable.class);
    assertThat(decoder.decode(null, new byte[0], 0, 0).getConf()).isSameAs(conf);
  }

  @Test
  public void anotherSerializationDecodesRecordsInAnyOrder() throws IOException {
    conf.set("io.serializations", JavaSerialization.class.getName());
    Serializations serializations = new Serializations(conf);
    ObjectEncoder<String> encoder = serializations.encoder(String.class);
    ByteSink sink = new ByteSink(0);
    encoder.encode("first", sink);
    int cut = sink.length();
    encoder.encode("second", sink);
    ObjectDecoder<String> decoder = serializations.decoder(String.class);
    assertThat(decoder.decode(null, sink.array(), cut, sink.length() - cut)).isEqualTo("second");
    assertThat(decoder.decode("second", sink.array(), 0, cut)).isEqualTo("first");
  }

  @Test
  public void aClassWithoutSerializationIsNamed() {
    assertThatThrownBy(() -> new Serializations(conf).encoder(String.class))
        .hasMessageContainingAll("java.lang.String", "io.serializations");
  }
}
