package io.millrace.tasktracker.isolation;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** The outline of a class file. Names are internal ones, such as {@code java/lang/Object}. */
final class ClassFile {
  static final String INITIALIZER = "<clinit>()V";

  /** A field or a method. */
  final class Member {
    final String name;
    final String descriptor;
    final int access;

    /** Whether a method has code, or a field a compile-time constant. */
    final boolean hasBody;

    private final MethodCode code = new MethodCode();

    private Member(String name, String descriptor, int access, boolean hasBody) {
      this.name = name;
      this.descriptor = descriptor;
      this.access = access;
      this.hasBody = hasBody;
    }

    ClassFile owner() {
      return ClassFile.this;
    }

    String signature() {
      return name + descriptor;
    }

    boolean isStatic() {
      return Modifier.isStatic(access);
    }

    boolean isFinal() {
      return Modifier.isFinal(access);
    }

    boolean isSynthetic() {
      return (access & Opcodes.ACC_SYNTHETIC) != 0;
    }

    boolean isInitializer() {
      return name.equals("<clinit>");
    }

    /** What this method's code refers to, in order. */
    List<Reference> references() {
      readCode();
      return code.references();
    }

    /** Whether this instance method ever loads its first argument, which is an object. */
    boolean loadsFirstArgument() {
      readCode();
      return code.loadsFirstArgument();
    }

    /** Whether the class's initializer gives this static field an array without elements. */
    boolean startsAsEmptyArray() {
      readCode();
      Member initializer = member(INITIALIZER);
      return initializer != null && initializer.code.assignsOnlyEmptyArray(signature());
    }

    @Override
    public String toString() {
      return javaName() + "." + name;
    }
  }

  final byte[] bytes;
  final String name;

  /** The superclass, then the interfaces. */
  final List<String> supertypes = new ArrayList<>();

  private final Map<String, Member> fields = new LinkedHashMap<>();
  private final Map<String, Member> methods = new LinkedHashMap<>();
  private boolean codeRead;

  private ClassFile(byte[] bytes) {
    this.bytes = bytes;
    ClassReader reader = new ClassReader(bytes);
    name = reader.getClassName();
    supertypes.add(Objects.requireNonNullElse(reader.getSuperName(), ""));
    supertypes.addAll(List.of(reader.getInterfaces()));
    reader.accept(new Outline(), ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
  }

  /** Reads {@code bytes}; {@code place} names them if they are not a class. */
  static ClassFile parse(byte[] bytes, String place) {
    try {
      return new ClassFile(bytes);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new ClassFormatError(place + " is not a valid class file: " + e);
    }
  }

  String javaName() {
    return name.replace('/', '.');
  }

  String superclass() {
    return supertypes.get(0);
  }

  Collection<Member> fields() {
    return fields.values();
  }

  Collection<Member> methods() {
    return methods.values();
  }

  /** The field or method with this name followed by this descriptor. */
  @Nullable Member member(String signature) {
    Member method = methods.get(signature);
    return method != null ? method : fields.get(signature);
  }

  /** Whether there is a static field other than compile-time constants. */
  boolean hasStaticVariables() {
    for (Member field : fields()) {
      if (field.isStatic() && !(field.isFinal() && field.hasBody)) {
        return true;
      }
    }
    return false;
  }

  /** Most classes are only ever loaded, so their code is read on demand. */
  private synchronized void readCode() {
    if (codeRead) {
      return;
    }
    codeRead = true;
    ClassVisitor bodies =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String method, String descriptor, String generics, String[] thrown) {
            return Objects.requireNonNull(methods.get(method + descriptor)).code;
          }
        };
    new ClassReader(bytes).accept(bodies, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
  }

  private final class Outline extends ClassVisitor {
    Outline() {
      super(Opcodes.ASM9);
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access, String field, String descriptor, String generics, @Nullable Object constant) {
      fields.put(field + descriptor, new Member(field, descriptor, access, constant != null));
      return null;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String method, String descriptor, String generics, String[] thrown) {
      boolean hasCode = (access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0;
      methods.put(method + descriptor, new Member(method, descriptor, access, hasCode));
      return null;
    }
  }
}
