package io.millrace.dataflow.internal.codec;

import java.math.BigInteger;
import java.util.UUID;

/** The rarer boxes, BigInteger and UUID, each in its natural order. */
final class ScalarForm extends Form {
  private ScalarForm(Forms forms, int tag) {
    super(forms, tag);
  }

  static Form of(Forms forms, int tag) {
    return new ScalarForm(forms, tag);
  }

  /** The tag of one of these classes or of BigDecimal, or -1. */
  static int tagOf(Class<?> type) {
    return switch (type.getName()) {
      case "java.lang.Boolean" -> Tag.BOOLEAN;
      case "java.lang.Byte" -> Tag.BYTE;
      case "java.lang.Short" -> Tag.SHORT;
      case "java.lang.Character" -> Tag.CHARACTER;
      case "java.lang.Float" -> Tag.FLOAT;
      case "java.math.BigInteger" -> Tag.BIG_INTEGER;
      case "java.math.BigDecimal" -> Tag.DECIMAL;
      case "java.util.UUID" -> Tag.UUID;
      default -> -1;
    };
  }

  @Override
  void write(Object value, Slot slot) {
    switch (tag) {
      case Tag.BOOLEAN -> out.writeByte((Boolean) value ? 1 : 0);
      case Tag.BYTE -> out.writeNumber((Byte) value);
      case Tag.SHORT -> out.writeNumber((Short) value);
      case Tag.CHARACTER -> out.writeNumber((Character) value);
      case Tag.FLOAT -> out.writeFloat((Float) value);
      case Tag.BIG_INTEGER -> writeBigInteger((BigInteger) value, out);
      default -> {
        UUID id = (UUID) value;
        out.sink().writeLong(id.getMostSignificantBits() ^ Long.MIN_VALUE);
        out.sink().writeLong(id.getLeastSignificantBits() ^ Long.MIN_VALUE);
      }
    }
  }

  @Override
  Object read(Slot slot) {
    return switch (tag) {
      case Tag.BOOLEAN -> in.readByte() != 0;
      case Tag.BYTE -> (byte) in.readNumber();
      case Tag.SHORT -> (short) in.readNumber();
      case Tag.CHARACTER -> (char) in.readNumber();
      case Tag.FLOAT -> in.readFloat();
      case Tag.BIG_INTEGER -> readBigInteger(in);
      case Tag.UUID -> new UUID(in.readLong() ^ Long.MIN_VALUE, in.readLong() ^ Long.MIN_VALUE);
      default -> throw new IllegalStateException("No stored value starts with the byte " + tag);
    };
  }

  static void writeBigInteger(BigInteger value, Encoder out) {
    byte[] bytes = value.toByteArray();
    out.writeNumber(value.signum() < 0 ? -bytes.length : bytes.length);
    out.sink().write(bytes);
  }

  static BigInteger readBigInteger(Decoder in) {
    return new BigInteger(in.readBytes(Math.abs(in.readSmallNumber())));
  }
}
