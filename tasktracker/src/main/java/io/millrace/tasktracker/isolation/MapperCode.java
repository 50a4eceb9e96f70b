package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How a mapper of either API treats its records, as far as its class files show. */
public final class MapperCode {

  private static final String ERASED_MAP = "(Ljava/lang/Object;Ljava/lang/Object;";
  private static final Set<String> ONCE_A_TASK =
      Set.of("<init>", "setConf", "setup", "cleanup", "configure", "close");
  private static final NameList RESULTS =
      new NameList(
          """
          write(Ljava/lang/Object;Ljava/lang/Object;) collect(Ljava/lang/Object;Ljava/lang/Object;)
          increment(J) incrCounter( setValue(J)
          """);
  private static final NameList CHANGES =
      new NameList(
          """
          add put merge compute offer push remove poll increment getAnd flip
          nextInt nextLong nextDouble nextFloat nextBoolean nextGaussian nextBytes
          """);

  private final JobClasses classes;

  /** The mapper and those of its superclasses that are the job's own. */
  private final List<ClassFile> own = new ArrayList<>();

  private final String base;

  MapperCode(String name, JobClasses classes) {
    this.classes = classes;
    String next = name;
    for (ClassFile type = classes.find(next); type != null; type = classes.find(next)) {
      own.add(type);
      next = type.superclass();
    }
    base = next.replace('/', '.');
  }

  /** The nearest class, from the mapper upwards, that is not the job's own. */
  public String base() {
    return base;
  }

  public boolean overridesRun() {
    for (Member method : methods(Set.of("run"))) {
      if (method.descriptor.startsWith("(Lorg/apache/hadoop/mapreduce/Mapper$Context;)")) {
        return true;
      }
    }
    return false;
  }

  /** Whether the job's own code has a {@code map} method, and none that loads its key. */
  public boolean ignoresKey() {
    boolean overridden = false;
    for (Member method : methods(Set.of("map"))) {
      overridden |= method.descriptor.startsWith(ERASED_MAP);
      // A bridge only passes the key on to another method of this name.
      if (!method.isSynthetic() && method.loadsFirstArgument()) {
        return false;
      }
    }
    return overridden;
  }

  /** Says who writes records or counts while a task starts or ends, or null if nobody does. */
  public @Nullable String findResultOfTask() {
    return own.isEmpty() ? null : TaskCode.findUse(reach(ONCE_A_TASK), RESULTS);
  }

  /** A field that may carry something from one record to the next, or null if none is seen. */
  public @Nullable String findCarriedState() {
    if (own.isEmpty()) {
      return null;
    }
    for (Member method : reach(Set.of("map")).methods) {
      String field = method.name.startsWith("<") ? null : findChangedField(method);
      if (field != null) {
        return field;
      }
    }
    return null;
  }

  /** A field that is assigned, or that holds a collection in a method that changes one. */
  private @Nullable String findChangedField(Member method) {
    String collection = null;
    boolean changesOne = false;
    for (Reference reference : method.references()) {
      if (reference.kind() == Kind.STATIC_FIELD
          ? classes.find(reference.owner()) != null
          : reference.kind() == Kind.INSTANCE_FIELD && isMappers(reference)) {
        if (reference.assigns()) {
          return reference.name();
        }
        if (reference.descriptor().startsWith("Ljava/util/")
            && !reference.descriptor().startsWith("Ljava/util/regex/")) {
          collection = reference.name();
        }
      }
      changesOne |=
          reference.kind() == Kind.VIRTUAL_CALL
              && reference.owner().startsWith("java/util/")
              && CHANGES.matches(reference.name());
    }
    return changesOne ? collection : null;
  }

  private boolean isMappers(Reference field) {
    return own.contains(classes.find(field.owner()));
  }

  private Reachability reach(Set<String> methodNames) {
    return Reachability.ofMethods(own.get(0), methods(methodNames), classes);
  }

  private List<Member> methods(Set<String> names) {
    List<Member> found = new ArrayList<>();
    for (ClassFile type : own) {
      for (Member method : type.methods()) {
        if (names.contains(method.name) && method.hasBody) {
          found.add(method);
        }
      }
    }
    return found;
  }
}
