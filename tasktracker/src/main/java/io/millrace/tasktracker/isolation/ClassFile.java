package io.millrace.tasktracker.isolation;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outline of a class file. Names are internal ones, such as {@code java/lang/Object}. */
final class ClassFile {
  static final String INITIALIZER = "<clinit>()V";
  private static final int SYNTHETIC = 0x1000;

  /** A field or a method. */
  final class Member {
    final String name;
    final String descriptor;
    final int access;

    /** Where the body of a method's Code or a field's ConstantValue attribute starts, or zero. */
    final int body;

    private volatile @Nullable List<Reference> references;

    private Member(int at, int body) {
      this.access = pool.u2(at);
      this.name = pool.text(pool.u2(at + 2));
      this.descriptor = pool.text(pool.u2(at + 4));
      this.body = body;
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
      return (access & SYNTHETIC) != 0;
    }

    boolean isInitializer() {
      return name.equals("<clinit>");
    }

    /** What this method's code refers to, in order. */
    List<Reference> references() {
      List<Reference> known = references;
      if (known == null) {
        known = body == 0 ? List.of() : new CodeReader(ClassFile.this).references(body);
        references = known;
      }
      return known;
    }

    @Override
    public String toString() {
      return javaName() + "." + name;
    }
  }

  final byte[] bytes;
  final ConstantPool pool;
  final String name;

  /** The superclass, then the interfaces. */
  final List<String> supertypes = new ArrayList<>();

  private final Map<String, Member> fields = new LinkedHashMap<>();
  private final Map<String, Member> methods = new LinkedHashMap<>();
  private final int attributes;

  private ClassFile(byte[] bytes) {
    this.bytes = bytes;
    pool = new ConstantPool(bytes);
    int at = pool.end();
    name = pool.name(pool.u2(at + 2));
    supertypes.add(pool.name(pool.u2(at + 4)));
    int interfaces = pool.u2(at + 6);
    at += 8;
    for (int i = 0; i < interfaces; i++, at += 2) {
      supertypes.add(pool.name(pool.u2(at)));
    }
    attributes = readMembers(readMembers(at, "ConstantValue", fields), "Code", methods);
  }

  /** Reads {@code bytes}; {@code place} names them if they are not a class. */
  static ClassFile parse(byte[] bytes, String place) {
    try {
      return new ClassFile(bytes);
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new ClassFormatError(place + " is not a valid class file: " + e);
    }
  }

  private int readMembers(int start, String bodyAttribute, Map<String, Member> members) {
    int at = start + 2;
    for (int i = pool.u2(start); i > 0; i--) {
      Member member = new Member(at, findAttribute(at + 6, bodyAttribute));
      members.put(member.signature(), member);
      int count = pool.u2(at + 6);
      for (at += 8; count > 0; count--) {
        at += 6 + pool.u4(at + 2);
      }
    }
    return at;
  }

  /** Where the body of an attribute starts in the table at {@code table}, or zero. */
  int findAttribute(int table, String attribute) {
    int at = table + 2;
    for (int i = pool.u2(table); i > 0; i--) {
      if (pool.text(pool.u2(at)).equals(attribute)) {
        return at + 6;
      }
      at += 6 + pool.u4(at + 2);
    }
    return 0;
  }

  int bootstrapMethods() {
    return findAttribute(attributes, "BootstrapMethods");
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
      if (field.isStatic() && !(field.isFinal() && field.body != 0)) {
        return true;
      }
    }
    return false;
  }
}
