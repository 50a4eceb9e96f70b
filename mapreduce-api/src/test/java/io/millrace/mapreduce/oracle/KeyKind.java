package io.millrace.mapreduce.oracle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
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
import org.apache.hadoop.io.serializer.JavaSerialization;
import org.apache.hadoop.io.serializer.JavaSerializationComparator;
import org.apache.hadoop.io.serializer.WritableSerialization;
import org.apache.hadoop.mapred.JobConf;

/** The keys of random jobs. Each is made from a number, and low numbers give the special ones. */
enum KeyKind {
  TEXT(n -> new Text(bytes(n))),
  BYTES(n -> new BytesWritable(bytes(n))),
  INT(n -> new IntWritable((int) integer(n, Integer.SIZE))),
  LONG(n -> new LongWritable(integer(n, Long.SIZE))),
  DECREASING_LONG(n -> new LongWritable(integer(n, Long.SIZE))),
  SHORT(n -> new ShortWritable((short) integer(n, Short.SIZE))),
  BYTE(n -> new ByteWritable((byte) integer(n, Byte.SIZE))),
  VINT(n -> new VIntWritable((int) integer(n, Integer.SIZE))),
  VLONG(n -> new VLongWritable(integer(n, Long.SIZE))),
  FLOAT(n -> new FloatWritable((float) real(n))),
  DOUBLE(n -> new DoubleWritable(real(n))),
  BOOLEAN(n -> new BooleanWritable(n % 2 == 0)),
  NULL(n -> NullWritable.get()),
  MD5(n -> MD5Hash.digest(bytes(n))),
  COMPARABLE(Pair::new),
  RAW_COMPARATOR(Pair::new),
  SECONDARY_SORT(Pair::new),
  TEXT_GROUPED_BY_INITIAL(n -> new Text(bytes(n))),
  JAVA_STRING(n -> new String(bytes(n), ISO_8859_1));

  private static final String[] SPECIAL_BYTES = {
    "",
    "\0",
    "\0\0",
    "a",
    "a\0",
    "a\0\0\0\0\0\0\0\0\0",
    "\377",
    "\377\377\377\377\377",
    "\200",
    "\177"
  };
  private static final int[] PREFIX_LENGTHS = {0, 0, 3, 4, 7, 8, 12, 40, 125, 260};
  private static final long[] SPECIAL_INTEGERS = {0, -1, 1, 127, 128, -112, -113, 255, 256, -257};
  private static final double[] SPECIAL_REALS = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(0xfff8000000000001L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    -Double.MIN_VALUE,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    -Double.MAX_VALUE
  };

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final IntFunction<Object> maker;

  KeyKind(IntFunction<Object> maker) {
    this.maker = maker;
  }

  Object key(int number) {
    return maker.apply(number);
  }

  void configure(JobConf conf) {
    conf.setMapOutputKeyClass(key(0).getClass());
    switch (this) {
      case DECREASING_LONG ->
          conf.setOutputKeyComparatorClass(LongWritable.DecreasingComparator.class);
      case RAW_COMPARATOR -> conf.setOutputKeyComparatorClass(Pair.BackwardBytes.class);
      case SECONDARY_SORT -> conf.setOutputValueGroupingComparator(Pair.ByGroup.class);
      case TEXT_GROUPED_BY_INITIAL -> conf.setOutputValueGroupingComparator(ByInitial.class);
      case JAVA_STRING -> {
        conf.setStrings(
            "io.serializations",
            WritableSerialization.class.getName(),
            JavaSerialization.class.getName());
        conf.setOutputKeyComparatorClass(JavaSerializationComparator.class);
      }
      default -> {}
    }
  }

  /** Long common prefixes, keys that are prefixes of each other, and tails of awkward bytes. */
  private static byte[] bytes(int number) {
    if (number < SPECIAL_BYTES.length) {
      return SPECIAL_BYTES[number].getBytes(ISO_8859_1);
    }
    SplittableRandom random = new SplittableRandom(number);
    if (number % 7 == 0) {
      return "n".repeat(random.nextInt(150)).getBytes(ISO_8859_1);
    }
    StringBuilder text =
        new StringBuilder("p".repeat(PREFIX_LENGTHS[random.nextInt(PREFIX_LENGTHS.length)]));
    for (int i = random.nextInt(10); i > 0; i--) {
      text.append("\0\0abp\177\200\377".charAt(random.nextInt(8)));
    }
    return text.toString().getBytes(ISO_8859_1);
  }

  private static long integer(int number, int bits) {
    if (number < 2) {
      return (number == 0 ? Long.MIN_VALUE : Long.MAX_VALUE) >> (Long.SIZE - bits);
    }
    SplittableRandom random = new SplittableRandom(number);
    return number - 2 < SPECIAL_INTEGERS.length
        ? SPECIAL_INTEGERS[number - 2]
        : random.nextLong() >> (Long.SIZE - 1 - random.nextInt(bits));
  }

  private static double real(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return number < SPECIAL_REALS.length
        ? SPECIAL_REALS[number]
        : Math.scalb(random.nextDouble(-1, 1), random.nextInt(-40, 40));
  }

  /** Groups that are coarser than a stock order. */
  static final class ByInitial extends WritableComparator {
    ByInitial() {
      super(Text.class, true);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public int compare(WritableComparable a, WritableComparable b) {
      return Integer.compare(initial((Text) a), initial((Text) b));
    }

    private static int initial(Text text) {
      return text.getLength() == 0 ? -1 : text.getBytes()[0] & 0xff;
    }
  }
}
