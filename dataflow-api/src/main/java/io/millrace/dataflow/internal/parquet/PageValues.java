package io.millrace.dataflow.internal.parquet;

import io.millrace.core.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one column's pages, one at a time. */
final class PageValues {
  private static final int DICTIONARY = 0;
  private static final int FOUR_BYTES = 1;
  private static final int EIGHT_BYTES = 2;
  private static final int BINARY = 3;
  private static final int BITS = 4;
  private static final int LIBRARY = 5;
  private static final int INT96_BYTES = 12;

  private final Field column;
  private final Type type;
  private final Runs runs = new Runs();
  private int mode;
  private byte[] page = new byte[0];
  private int position;
  private int end;
  private @Nullable ValuesReader library;
  private long[] dictionary = new long[0];
  private byte[] dictionaryBytes = new byte[0];
  private @Nullable Object[] converted = new Object[0];

  private long value;
  private byte[] bytes = page;
  private int id;

  PageValues(Field column) {
    this.column = column;
    this.type = column.element().type;
  }

  boolean isBinary() {
    return type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY || type == Type.INT96;
  }

  /** The current boolean or integer, or the bits of the current float or double. */
  long number() {
    return value;
  }

  /** Holds the current binary value, until the next is decoded. */
  byte[] bytes() {
    return bytes;
  }

  int offset() {
    return (int) (value >>> Integer.SIZE);
  }

  int length() {
    return (int) value;
  }

  /** What was {@link #remember}ed for the current value, if that is from the dictionary. */
  @Nullable Object remembered() {
    return mode == DICTIONARY ? converted[id] : null;
  }

  void remember(@Nullable Object immutable) {
    if (mode == DICTIONARY) {
      converted[id] = immutable;
    }
  }

  void forgetDictionary() {
    dictionary = new long[0];
  }

  void readDictionary(byte[] content, int size, int count) throws IOException {
    if (count > (long) size * Byte.SIZE) {
      throw new IOException("a dictionary has fewer values than its header gives");
    }
    dictionaryBytes = isBinary() ? Arrays.copyOf(content, size + ChunkPages.PADDING) : content;
    begin(Encoding.PLAIN, dictionaryBytes, 0, size, count);
    dictionary = new long[count];
    converted = new Object[count];
    for (int i = 0; i < count; i++) {
      next();
      dictionary[i] = value;
    }
  }

  void begin(Encoding encoding, byte[] content, int from, int end, int count) throws IOException {
    this.page = content;
    this.position = from;
    this.end = end;
    bytes = content;
    if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      mode = DICTIONARY;
      bytes = dictionaryBytes;
      // A page of nulls may lack even the width.
      runs.begin(content, from + 1, end, from < end ? content[from] : 1);
    } else if (type == Type.BOOLEAN && encoding == Encoding.PLAIN) {
      mode = BITS;
      runs.beginPacked(content, from, end, 1);
    } else if (type == Type.BOOLEAN && encoding == Encoding.RLE) {
      mode = BITS;
      runs.begin(content, from + Integer.BYTES, end, 1);
    } else if (encoding == Encoding.PLAIN || from == end) {
      boolean narrow = type == Type.INT32 || type == Type.FLOAT;
      mode = isBinary() ? BINARY : narrow ? FOUR_BYTES : EIGHT_BYTES;
    } else {
      mode = LIBRARY;
      library = libraryReader(column, encoding, ValuesType.VALUES);
      library.initFromPage(
          count, ByteBufferInputStream.wrap(ByteBuffer.wrap(content, from, end - from)));
    }
  }

  static ValuesReader libraryReader(Field column, Encoding encoding, ValuesType of) {
    Type type = column.element().type;
    PrimitiveType primitive =
        new PrimitiveType(
            Repetition.OPTIONAL,
            type == Type.BYTE_ARRAY
                ? PrimitiveTypeName.BINARY
                : PrimitiveTypeName.valueOf(type.name()),
            column.element().type_length,
            column.name());
    return org.apache.parquet.column.Encoding.valueOf(encoding.name())
        .getValuesReader(
            new ColumnDescriptor(
                new String[] {column.path()}, primitive, column.repetition(), column.definition()),
            of);
  }

  void next() {
    switch (mode) {
      case DICTIONARY -> {
        id = runs.next();
        value = dictionary[id];
      }
      case FOUR_BYTES -> value = nextInt();
      case EIGHT_BYTES -> value = Bytes.getLittleEndianLong(page, take(Long.BYTES));
      case BINARY -> nextBinary();
      case BITS -> value = runs.next();
      default -> value = nextFromLibrary();
    }
  }

  private int nextInt() {
    return (int) Bytes.getLittleEndianLong(page, take(Integer.BYTES));
  }

  private void nextBinary() {
    int length =
        type == Type.BYTE_ARRAY
            ? nextInt()
            : type == Type.INT96 ? INT96_BYTES : column.element().type_length;
    value = ((long) take(length) << Integer.SIZE) | length;
  }

  private long nextFromLibrary() {
    ValuesReader reader = Objects.requireNonNull(library);
    return switch (type) {
      case BOOLEAN -> reader.readBoolean() ? 1 : 0;
      case INT32 -> reader.readInteger();
      case INT64 -> reader.readLong();
      case FLOAT -> Float.floatToRawIntBits(reader.readFloat());
      case DOUBLE -> Double.doubleToRawLongBits(reader.readDouble());
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> {
        bytes = reader.readBytes().getBytesUnsafe();
        yield bytes.length;
      }
    };
  }

  private int take(int length) {
    int from = position;
    if (length < 0 || length > end - from) {
      throw new IllegalArgumentException("a value runs past the end of its page");
    }
    position = from + length;
    return from;
  }
}
