package io.millrace.tasktracker.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;
import org.apache.hadoop.io.WritableComparable;
import org.apache.hadoop.io.WritableComparator;
import org.junit.Test;

/** Each order against the Hadoop comparator that it stands for, on every pair of many keys. */
public class NormalizedOrderTest {
  private static final int LEAD = 3;
  private static final double[] REALS = {
    0, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE, Float.MIN_VALUE, Float.MAX_VALUE
  };

  private final Random random = new Random(1);

  @Test
  public void textAndBytes() throws IOException {
    check(BytesOrder.afterVInt(), () -> new Text(bytes()));
    check(BytesOrder.afterHeader(4), () -> new BytesWritable(bytes()));
  }

  @Test
  public void keysWithoutAHeader() throws IOException {
    check(BytesOrder.afterHeader(0), () -> new BooleanWritable(random.nextBoolean()));
    check(BytesOrder.afterHeader(0), () -> new MD5Hash(Arrays.copyOf(bytes(), 16)));
    check(BytesOrder.afterHeader(0), NullWritable::get);
  }

  @Test
  public void integers() throws IOException {
    check(NumberOrder.integers(1), () -> new ByteWritable((byte) integer()));
    check(NumberOrder.integers(2), () -> new ShortWritable((short) integer()));
    check(NumberOrder.integers(4), () -> new IntWritable((int) integer()));
    check(NumberOrder.integers(8), () -> new LongWritable(integer()));
    check(
        NumberOrder.integers(8).descending(),
        new LongWritable.DecreasingComparator(),
        () -> new LongWritable(integer()));
  }

  @Test
  public void variableLengthIntegers() throws IOException {
    check(NumberOrder.variableLength(), () -> new VIntWritable((int) integer()));
    check(NumberOrder.variableLength(), () -> new VLongWritable(integer()));
  }

  @Test
  public void floatingPointNumbers() throws IOException {
    check(NumberOrder.floating(4), () -> new FloatWritable((float) real()));
    check(NumberOrder.floating(8), () -> new DoubleWritable(real()));
  }

  private void check(NormalizedOrder order, Supplier<WritableComparable<?>> keys)
      throws IOException {
    check(order, WritableComparator.get(keys.get().getClass()), keys);
  }

  private void check(
      NormalizedOrder order, WritableComparator hadoop, Supplier<WritableComparable<?>> keys)
      throws IOException {
    List<Placed> placed = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      placed.add(new Placed(keys.get(), order));
    }
    for (Placed a : placed) {
      for (Placed b : placed) {
        int expected = hadoop.compare(a.bytes, LEAD, a.length, b.bytes, LEAD, b.length);
        int actual = a.key.compareWith(b.key);
        if (Integer.signum(actual) != Integer.signum(expected)) {
          assertThat(actual).as("%s against %s", a.source, b.source).isEqualTo(expected);
        }
      }
    }
  }

  /** A key among noise, or at the very end of its array. */
  private final class Placed {
    final Object source;
    final byte[] bytes;
    final int length;
    final SortKey key;

    Placed(WritableComparable<?> source, NormalizedOrder order) throws IOException {
      this.source = source;
      DataOutputBuffer out = new DataOutputBuffer();
      source.write(out);
      length = out.getLength();
      bytes = new byte[LEAD + length + random.nextInt(3) * 5];
      random.nextBytes(bytes);
      System.arraycopy(out.getData(), 0, bytes, LEAD, length);
      key = order.newKey();
      key.point(bytes, LEAD, length);
    }
  }

  private byte[] bytes() {
    byte[] bytes =
        new byte[random.nextInt(8) == 0 ? 120 + random.nextInt(150) : random.nextInt(20)];
    for (int i = random.nextInt(3); i > 0 && bytes.length > 0; i--) {
      bytes[random.nextInt(bytes.length)] = (byte) integer();
    }
    return bytes;
  }

  /** Mostly the neighbours of powers of two, which include every extreme. */
  private long integer() {
    long near = (1L << random.nextInt(64)) + random.nextInt(3) - 1;
    return random.nextInt(4) == 0 ? random.nextInt(260) - 130 : random.nextBoolean() ? near : -near;
  }

  private double real() {
    double magnitude =
        random.nextInt(4) == 0 ? REALS[random.nextInt(REALS.length)] : integer() / 1024.0;
    return random.nextBoolean() ? magnitude : -magnitude;
  }
}
