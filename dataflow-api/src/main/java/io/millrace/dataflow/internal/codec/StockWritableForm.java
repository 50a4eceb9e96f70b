package io.millrace.dataflow.internal.codec;

import java.util.List;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.ByteWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ShortWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.VIntWritable;
import org.apache.hadoop.io.VLongWritable;

/** Hadoop's Writables for text, bytes and numbers, written as what they hold and so in order. */
final class StockWritableForm extends Form {
  /** In the order of their tags. */
  private static final List<String> NAMES =
      List.of(
          "Text",
          "BytesWritable",
          "LongWritable",
          "IntWritable",
          "DoubleWritable",
          "FloatWritable",
          "VLongWritable",
          "VIntWritable",
          "ShortWritable",
          "ByteWritable",
          "BooleanWritable",
          "NullWritable");

  private final String name;

  private StockWritableForm(Forms forms, int tag) {
    super(forms, tag);
    name = NAMES.get(tag - Tag.STOCK_WRITABLE);
  }

  static Form of(Forms forms, int tag) {
    return new StockWritableForm(forms, tag);
  }

  /** The tag of a class of Hadoop's io package, or -1. */
  static int tagOf(Class<?> type) {
    int index = type.isMemberClass() ? -1 : NAMES.indexOf(type.getSimpleName());
    return index < 0 ? -1 : Tag.STOCK_WRITABLE + index;
  }

  @Override
  void write(Object value, Slot slot) {
    if (value instanceof BinaryComparable binary) {
      out.writeBytes(binary.getBytes(), binary.getLength());
    } else if (value instanceof LongWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof IntWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof DoubleWritable number) {
      out.writeDouble(number.get());
    } else if (value instanceof FloatWritable number) {
      out.writeFloat(number.get());
    } else if (value instanceof VLongWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof VIntWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof ShortWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof ByteWritable number) {
      out.writeNumber(number.get());
    } else if (value instanceof BooleanWritable flag) {
      out.writeByte(flag.get() ? 1 : 0);
    }
  }

  @Override
  Object read(Slot slot) {
    return switch (name) {
      case "Text" -> new Text(in.readBytes());
      case "BytesWritable" -> new BytesWritable(in.readBytes());
      case "LongWritable" -> new LongWritable(in.readNumber());
      case "IntWritable" -> new IntWritable(in.readSmallNumber());
      case "DoubleWritable" -> new DoubleWritable(in.readDouble());
      case "FloatWritable" -> new FloatWritable(in.readFloat());
      case "VLongWritable" -> new VLongWritable(in.readNumber());
      case "VIntWritable" -> new VIntWritable(in.readSmallNumber());
      case "ShortWritable" -> new ShortWritable((short) in.readNumber());
      case "ByteWritable" -> new ByteWritable((byte) in.readNumber());
      case "BooleanWritable" -> new BooleanWritable(in.readByte() != 0);
      default -> NullWritable.get();
    };
  }
}
