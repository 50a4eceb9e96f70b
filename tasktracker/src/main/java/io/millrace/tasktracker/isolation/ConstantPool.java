package io.millrace.tasktracker.isolation;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The constants of a class file (JVMS 4.4), decoded on demand, and the bytes around them. */
final class ConstantPool {
  static final int UTF8 = 1;
  static final int CLASS = 7;
  static final int STRING = 8;
  static final int METHOD = 10;
  static final int NAME_AND_TYPE = 12;
  static final int METHOD_HANDLE = 15;
  static final int DYNAMIC = 17;
  static final int INVOKE_DYNAMIC = 18;
  static final int COUNT_OFFSET = 8;

  private final ByteBuffer bytes;
  private final int[] offsets;
  private final @Nullable String[] texts;
  private final int end;

  ConstantPool(byte[] classFile) {
    bytes = ByteBuffer.wrap(classFile);
    if (u4(0) != 0xCAFEBABE) {
      throw new IllegalArgumentException("wrong magic number");
    }
    offsets = new int[u2(COUNT_OFFSET)];
    texts = new String[offsets.length];
    int at = COUNT_OFFSET + 2;
    int index = 1;
    while (index < offsets.length) {
      int tag = classFile[at++];
      offsets[index] = at;
      at +=
          switch (tag) {
            case UTF8 -> 2 + u2(at);
            case CLASS, STRING, 16, 19, 20 -> 2;
            case METHOD_HANDLE -> 3;
            case 3, 4, 9, METHOD, 11, NAME_AND_TYPE, DYNAMIC, INVOKE_DYNAMIC -> 4;
            case 5, 6 -> 8;
            default -> throw new IllegalArgumentException("unknown constant tag " + tag);
          };
      index += tag == 5 || tag == 6 ? 2 : 1; // A long or a double takes two places.
    }
    end = at;
  }

  int count() {
    return offsets.length;
  }

  /** Where the class file goes on after the constants. */
  int end() {
    return end;
  }

  /** Zero for an index that holds no constant. */
  int tag(int index) {
    return offsets[index] == 0 ? 0 : u1(offsets[index] - 1);
  }

  /** Where a constant starts, after its tag. */
  int offset(int index) {
    return offsets[index];
  }

  String text(int index) {
    String text = texts[index];
    if (text == null) {
      int at = offsets[index];
      try {
        text =
            new DataInputStream(new ByteArrayInputStream(bytes.array(), at, u2(at) + 2)).readUTF();
      } catch (IOException e) {
        throw new ClassFormatError("Constant " + index + " is not valid text: " + e);
      }
      texts[index] = text;
    }
    return text;
  }

  /** The text that a class or string constant points to. */
  String name(int index) {
    return text(u2(offsets[index]));
  }

  String memberOwner(int index) {
    return name(u2(offsets[index]));
  }

  String memberName(int index) {
    return name(u2(offsets[index] + 2));
  }

  String memberDescriptor(int index) {
    return text(u2(offsets[u2(offsets[index] + 2)] + 2));
  }

  int u1(int at) {
    return bytes.get(at) & 0xFF;
  }

  int u2(int at) {
    return bytes.getChar(at);
  }

  int u4(int at) {
    return bytes.getInt(at);
  }
}
