package io.millrace.dataflow.internal.record;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.I2B;
import static org.objectweb.asm.Opcodes.I2C;
import static org.objectweb.asm.Opcodes.I2S;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import io.millrace.dataflow.DataflowException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Makes the hidden subclass of {@link RecordShape} for one record class. That subclass may not name
 * the record, so it holds erased method handles in constants, which the JIT compiler inlines. Its
 * calls of a source or a sink are its own, and so are profiled and inlined for this record alone.
 */
final class ShapeGenerator {
  private static final String SHAPE = Type.getInternalName(RecordShape.class);
  private static final String NAME = SHAPE + "Of";
  private static final String SOURCE = Type.getInternalName(FieldSource.class);
  private static final String SINK = Type.getInternalName(FieldSink.class);
  private static final String HANDLE = "java/lang/invoke/MethodHandle";
  private static final String HANDLES = "java/lang/invoke/MethodHandles";
  private static final String HANDLE_TYPE = "L" + HANDLE + ";";
  private static final String LOOKUP_TYPE = "L" + HANDLES + "$Lookup;";
  private static final String OBJECT_TYPE = "Ljava/lang/Object;";

  private final Class<?> type;
  private final RecordComponent[] components;

  /** Each component's accessor, and then the constructor. */
  private final MethodHandle[] handles;

  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);

  ShapeGenerator(Class<?> type) {
    this.type = type;
    components = type.getRecordComponents();
    handles = new MethodHandle[components.length + 1];
  }

  RecordShape<?> generate() {
    try {
      findHandles();
      writer.visit(V17, ACC_FINAL, NAME, null, SHAPE, null);
      writeConstants();
      writeConstructor();
      writeMake();
      writeSplit();
      writeGet();
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(writer.toByteArray(), handles, true)
          .lookupClass()
          .asSubclass(RecordShape.class)
          .getDeclaredConstructor(List.class)
          .newInstance(List.of(components));
    } catch (ReflectiveOperationException | IllegalArgumentException e) {
      throw new DataflowException("The record " + type.getName() + " cannot be used: " + e, e);
    }
  }

  private void findHandles() throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    Class<?>[] parameters = new Class<?>[components.length];
    for (int field = 0; field < components.length; field++) {
      parameters[field] = components[field].getType();
      handles[field] = erase(lookup.unreflect(components[field].getAccessor()));
    }
    handles[components.length] =
        erase(lookup.unreflectConstructor(type.getDeclaredConstructor(parameters)).asFixedArity());
  }

  private static MethodHandle erase(MethodHandle handle) {
    return handle.asType(handle.type().erase());
  }

  private void writeConstants() {
    MethodVisitor code = writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null);
    code.visitMethodInsn(INVOKESTATIC, HANDLES, "lookup", "()" + LOOKUP_TYPE, false);
    code.visitLdcInsn("_");
    code.visitLdcInsn(Type.getType(Object.class));
    String classData = "(" + LOOKUP_TYPE + "Ljava/lang/String;Ljava/lang/Class;)" + OBJECT_TYPE;
    code.visitMethodInsn(INVOKESTATIC, HANDLES, "classData", classData, false);
    code.visitTypeInsn(CHECKCAST, "[" + HANDLE_TYPE);
    for (int i = 0; i < handles.length; i++) {
      writer.visitField(ACC_STATIC | ACC_FINAL, "handle" + i, HANDLE_TYPE, null, null);
      code.visitInsn(DUP);
      code.visitLdcInsn(i);
      code.visitInsn(AALOAD);
      code.visitFieldInsn(PUTSTATIC, NAME, "handle" + i, HANDLE_TYPE);
    }
    end(code, RETURN);
  }

  private void writeConstructor() {
    MethodVisitor code = method("<init>", "(Ljava/util/List;)V");
    code.visitVarInsn(ALOAD, 0);
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKESPECIAL, SHAPE, "<init>", "(Ljava/util/List;)V", false);
    end(code, RETURN);
  }

  private void writeMake() {
    MethodVisitor code = method("make", "(L" + SOURCE + ";)" + OBJECT_TYPE);
    loadHandle(code, components.length);
    for (int field = 0; field < components.length; field++) {
      Class<?> declared = components[field].getType();
      Class<?> carrier = carrier(declared);
      code.visitVarInsn(ALOAD, 1);
      code.visitLdcInsn(field);
      String descriptor = "(I)" + carrier.descriptorString();
      code.visitMethodInsn(INVOKEINTERFACE, SOURCE, "get" + title(carrier), descriptor, true);
      if (carrier == int.class && declared != int.class) {
        code.visitInsn(declared == byte.class ? I2B : declared == short.class ? I2S : I2C);
      }
    }
    invokeHandle(code, components.length);
    end(code, ARETURN);
  }

  private void writeSplit() {
    MethodVisitor code = method("split", "(" + OBJECT_TYPE + "L" + SINK + ";)V");
    for (int field = 0; field < components.length; field++) {
      Class<?> carrier = carrier(components[field].getType());
      code.visitVarInsn(ALOAD, 2);
      code.visitLdcInsn(field);
      loadComponent(code, field);
      String descriptor = "(I" + carrier.descriptorString() + ")V";
      code.visitMethodInsn(INVOKEINTERFACE, SINK, "put" + title(carrier), descriptor, true);
    }
    end(code, RETURN);
  }

  private void writeGet() {
    MethodVisitor code = method("get", "(" + OBJECT_TYPE + "I)" + OBJECT_TYPE);
    Label missing = new Label();
    int[] fields = new int[components.length];
    Label[] cases = new Label[components.length];
    for (int field = 0; field < cases.length; field++) {
      fields[field] = field;
      cases[field] = new Label();
    }
    code.visitVarInsn(ILOAD, 2);
    code.visitLookupSwitchInsn(missing, fields, cases);
    for (int field : fields) {
      startCase(code, cases[field]);
      loadComponent(code, field);
      Class<?> declared = components[field].getType();
      if (declared.isPrimitive()) {
        Class<?> box = MethodType.methodType(declared).wrap().returnType();
        String descriptor = "(" + declared.descriptorString() + ")" + box.descriptorString();
        code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(box), "valueOf", descriptor, false);
      }
      code.visitInsn(ARETURN);
    }
    startCase(code, missing);
    String failure = "java/lang/IndexOutOfBoundsException";
    code.visitTypeInsn(NEW, failure);
    code.visitInsn(DUP);
    code.visitVarInsn(ILOAD, 2);
    code.visitMethodInsn(INVOKESPECIAL, failure, "<init>", "(I)V", false);
    end(code, ATHROW);
  }

  /** The type in which a source or a sink passes a component. */
  private static Class<?> carrier(Class<?> declared) {
    if (declared == byte.class || declared == short.class || declared == char.class) {
      return int.class;
    }
    return declared.isPrimitive() ? declared : Object.class;
  }

  private static String title(Class<?> carrier) {
    String name = carrier.getSimpleName();
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  private MethodVisitor method(String name, String descriptor) {
    return writer.visitMethod(ACC_PUBLIC, name, descriptor, null, null);
  }

  private void loadComponent(MethodVisitor code, int field) {
    loadHandle(code, field);
    code.visitVarInsn(ALOAD, 1);
    invokeHandle(code, field);
  }

  private static void loadHandle(MethodVisitor code, int index) {
    code.visitFieldInsn(GETSTATIC, NAME, "handle" + index, HANDLE_TYPE);
  }

  private void invokeHandle(MethodVisitor code, int index) {
    String descriptor = handles[index].type().toMethodDescriptorString();
    code.visitMethodInsn(INVOKEVIRTUAL, HANDLE, "invokeExact", descriptor, false);
  }

  private static void startCase(MethodVisitor code, Label label) {
    code.visitLabel(label);
    code.visitFrame(F_SAME, 0, null, 0, null);
  }

  private static void end(MethodVisitor code, int lastInstruction) {
    code.visitInsn(lastInstruction);
    code.visitMaxs(0, 0);
  }
}
