package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Reference.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Notes what a method's instructions name. */
final class MethodCode extends MethodVisitor {
  private final List<Reference> references = new ArrayList<>(0);
  private boolean loadsFirstArgument;

  /** By field signature, whether each assignment to it is of {@code new T[0]}. */
  private final Map<String, Boolean> emptyArrays = new HashMap<>(0);

  private int position;
  private int lastZero = -1;
  private int lastEmptyArray = -1;

  MethodCode() {
    super(Opcodes.ASM9);
  }

  List<Reference> references() {
    return references;
  }

  boolean loadsFirstArgument() {
    return loadsFirstArgument;
  }

  boolean assignsOnlyEmptyArray(String staticField) {
    return emptyArrays.getOrDefault(staticField, false);
  }

  /** What is on the stack after a jump may have come from elsewhere. */
  @Override
  public void visitLabel(Label target) {
    lastZero = -1;
    lastEmptyArray = -1;
  }

  @Override
  public void visitInsn(int opcode) {
    position++;
    if (opcode == Opcodes.ICONST_0) {
      lastZero = position;
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    position++;
    noteArray(opcode);
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    position++;
  }

  @Override
  public void visitVarInsn(int opcode, int variable) {
    position++;
    loadsFirstArgument |= opcode == Opcodes.ALOAD && variable == 1;
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    position++;
    noteArray(opcode);
    add(opcode == Opcodes.NEW ? Kind.NEW : Kind.TYPE, type);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    position++;
    if (opcode == Opcodes.PUTSTATIC) {
      String field = name + descriptor;
      emptyArrays.put(
          field, lastEmptyArray == position - 1 && emptyArrays.getOrDefault(field, true));
    }
    boolean isStatic = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC;
    boolean assigns = opcode == Opcodes.PUTSTATIC || opcode == Opcodes.PUTFIELD;
    Kind kind = isStatic ? Kind.STATIC_FIELD : Kind.INSTANCE_FIELD;
    references.add(new Reference(kind, owner, name, descriptor, position, assigns));
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    position++;
    boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
    Kind kind = virtual ? Kind.VIRTUAL_CALL : Kind.DIRECT_CALL;
    references.add(new Reference(kind, owner, name, descriptor, position, false));
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    visitLdcInsn(bootstrap);
    for (Object argument : arguments) {
      visitLdcInsn(argument);
    }
  }

  @Override
  public void visitLdcInsn(Object constant) {
    position++;
    if (constant instanceof String text) {
      add(Kind.STRING, text);
    } else if (constant instanceof Type type && type.getSort() != Type.METHOD) {
      add(Kind.CLASS_LITERAL, type.getInternalName());
    } else if (constant instanceof Handle handle) {
      visitHandle(handle);
    } else if (constant instanceof ConstantDynamic dynamic) {
      visitLdcInsn(dynamic.getBootstrapMethod());
      for (int i = 0; i < dynamic.getBootstrapMethodArgumentCount(); i++) {
        visitLdcInsn(dynamic.getBootstrapMethodArgument(i));
      }
    }
  }

  /** A method handle counts as the instruction that it stands for. */
  private void visitHandle(Handle handle) {
    String owner = handle.getOwner();
    int tag = handle.getTag();
    if (tag == Opcodes.H_NEWINVOKESPECIAL) {
      add(Kind.NEW, owner);
    }
    int opcode =
        switch (tag) {
          case Opcodes.H_GETFIELD -> Opcodes.GETFIELD;
          case Opcodes.H_PUTFIELD -> Opcodes.PUTFIELD;
          case Opcodes.H_GETSTATIC -> Opcodes.GETSTATIC;
          case Opcodes.H_PUTSTATIC -> Opcodes.PUTSTATIC;
          case Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEVIRTUAL;
          default -> Opcodes.INVOKESTATIC;
        };
    if (tag <= Opcodes.H_PUTSTATIC) {
      visitFieldInsn(opcode, owner, handle.getName(), handle.getDesc());
    } else {
      visitMethodInsn(opcode, owner, handle.getName(), handle.getDesc(), handle.isInterface());
    }
  }

  private void noteArray(int opcode) {
    if ((opcode == Opcodes.NEWARRAY || opcode == Opcodes.ANEWARRAY) && lastZero == position - 1) {
      lastEmptyArray = position;
    }
  }

  private void add(Kind kind, String owner) {
    references.add(new Reference(kind, owner, "", "", position, false));
  }
}
