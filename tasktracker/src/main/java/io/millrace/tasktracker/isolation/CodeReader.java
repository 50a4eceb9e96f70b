package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Reference.Kind;
import java.util.ArrayList;
import java.util.List;

/** Walks a method's instructions (JVMS 6.5) and lists what they name. */
final class CodeReader {
  static final int LDC_W = 19;
  static final int RETURN = 177;
  static final int INVOKEVIRTUAL = 182;
  static final int INVOKESTATIC = 184;

  private static final int IINC = 132;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int WIDE = 196;

  /** The length of each instruction by opcode, twenty a line; 0 where it varies. */
  private static final String LENGTHS =
      "11111111111111112323"
          + "32222211111111111111"
          + "11111111111111222221"
          + "11111111111111111111"
          + "11111111111111111111"
          + "11111111111111111111"
          + "11111111111131111111"
          + "11111111111113333333"
          + "33333333320011111133"
          + "33333553231133110433"
          + "55";

  private final ClassFile file;
  private final ConstantPool pool;
  private final List<Reference> found = new ArrayList<>();

  CodeReader(ClassFile file) {
    this.file = file;
    this.pool = file.pool;
  }

  /** The offset of every instruction of the Code attribute whose body starts at {@code code}. */
  List<Integer> instructions(int code) {
    List<Integer> offsets = new ArrayList<>();
    int start = code + 8;
    int end = start + pool.u4(code + 4);
    for (int at = start; at < end; ) {
      offsets.add(at);
      int length = length(start, at);
      if (length <= 0) {
        throw new ClassFormatError(file.javaName() + " has a malformed instruction");
      }
      at += length;
    }
    return offsets;
  }

  private int length(int start, int at) {
    int opcode = pool.u1(at);
    int aligned = start + ((at - start + 4) & ~3);
    return switch (opcode) {
      case TABLESWITCH -> aligned - at + 16 + 4 * (pool.u4(aligned + 8) - pool.u4(aligned + 4));
      case LOOKUPSWITCH -> aligned - at + 8 + 8 * pool.u4(aligned + 4);
      case WIDE -> pool.u1(at + 1) == IINC ? 6 : 4;
      default -> opcode < LENGTHS.length() ? LENGTHS.charAt(opcode) - '0' : 0;
    };
  }

  List<Reference> references(int code) {
    for (int at : instructions(code)) {
      switch (pool.u1(at)) {
        case 18 -> addConstant(pool.u1(at + 1), at); // ldc
        case LDC_W, 20, 186 -> addConstant(pool.u2(at + 1), at); // ldc2_w, invokedynamic
        case 178, 179 -> addMember(Kind.STATIC_FIELD, pool.u2(at + 1), at);
        case 180, 181 -> addMember(Kind.INSTANCE_FIELD, pool.u2(at + 1), at);
        case INVOKEVIRTUAL, 185 -> addMember(Kind.VIRTUAL_CALL, pool.u2(at + 1), at);
        case 183, INVOKESTATIC -> addMember(Kind.DIRECT_CALL, pool.u2(at + 1), at);
        case 187 -> add(Kind.NEW, pool.name(pool.u2(at + 1)), at);
        case 189, 192, 193 -> add(Kind.TYPE, pool.name(pool.u2(at + 1)), at);
        default -> {}
      }
    }
    return found;
  }

  private void addConstant(int index, int at) {
    switch (pool.tag(index)) {
      case ConstantPool.CLASS -> add(Kind.CLASS_LITERAL, pool.name(index), at);
      case ConstantPool.STRING -> add(Kind.STRING, pool.name(index), at);
      case ConstantPool.METHOD_HANDLE -> addHandle(pool.offset(index), at);
      case ConstantPool.DYNAMIC, ConstantPool.INVOKE_DYNAMIC ->
          addBootstrap(pool.u2(pool.offset(index)), at);
      default -> {}
    }
  }

  /** A method handle counts as the instruction that it stands for (JVMS 5.4.3.5). */
  private void addHandle(int handle, int at) {
    int member = pool.u2(handle + 1);
    switch (pool.u1(handle)) {
      case 1, 3 -> addMember(Kind.INSTANCE_FIELD, member, at);
      case 2, 4 -> addMember(Kind.STATIC_FIELD, member, at);
      case 5, 9 -> addMember(Kind.VIRTUAL_CALL, member, at);
      case 8 -> {
        add(Kind.NEW, pool.memberOwner(member), at);
        addMember(Kind.DIRECT_CALL, member, at);
      }
      default -> addMember(Kind.DIRECT_CALL, member, at);
    }
  }

  private void addBootstrap(int number, int at) {
    int entry = file.bootstrapMethods() + 2;
    for (int i = 0; i < number; i++) {
      entry += 4 + 2 * pool.u2(entry + 2);
    }
    addConstant(pool.u2(entry), at);
    for (int i = 0; i < pool.u2(entry + 2); i++) {
      addConstant(pool.u2(entry + 4 + 2 * i), at);
    }
  }

  private void addMember(Kind kind, int index, int at) {
    found.add(
        new Reference(
            kind,
            pool.memberOwner(index),
            pool.memberName(index),
            pool.memberDescriptor(index),
            at));
  }

  private void add(Kind kind, String owner, int at) {
    found.add(new Reference(kind, owner, "", "", at));
  }
}
