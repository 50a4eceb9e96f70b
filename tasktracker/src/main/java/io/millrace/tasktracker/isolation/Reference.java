package io.millrace.tasktracker.isolation;

/**
 * Something that an instruction names.
 *
 * @param owner a class, or the text of a {@link Kind#STRING}
 * @param name a member's name, or empty
 * @param descriptor a member's descriptor, or empty
 * @param position of the instruction in its method
 * @param assigns whether a field is written
 */
record Reference(
    Kind kind, String owner, String name, String descriptor, int position, boolean assigns) {
  enum Kind {
    /** A call of a static method, a constructor or a superclass's method. */
    DIRECT_CALL,
    VIRTUAL_CALL,
    STATIC_FIELD,
    INSTANCE_FIELD,
    NEW,
    CLASS_LITERAL,
    /** A cast, a type test or a new array. */
    TYPE,
    STRING
  }

  boolean isMember() {
    return !name.isEmpty();
  }

  String signature() {
    return name + descriptor;
  }

  /** The form that {@link NameList} matches: {@code java/lang/System.exit(I)V}. */
  String qualified() {
    return owner + "." + name + descriptor;
  }

  Reference inheritedFrom(String supertype) {
    return new Reference(kind, supertype, name, descriptor, position, assigns);
  }
}
