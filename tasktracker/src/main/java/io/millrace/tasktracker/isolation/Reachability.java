package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The job's own methods that can run from some starting points, and what they use. An instance
 * method is reached when its class has instances, and reached code or shared code may call it.
 */
final class Reachability {
  /** Code that spreads over more classes is a framework, which reflection makes opaque anyway. */
  static final int MAX_CLASSES = 600;

  /** Shared supertypes through which nothing is called but {@link #ALWAYS_CALLABLE}. */
  private static final Set<String> PASSIVE =
      Set.of(
          "java/lang/Object",
          "java/lang/Enum",
          "java/lang/Record",
          "java/lang/Cloneable",
          "java/io/Serializable",
          "org/apache/hadoop/conf/Configured",
          "org/apache/hadoop/util/Tool");

  private static final Set<String> ALWAYS_CALLABLE =
      Set.of(
          "toString",
          "hashCode",
          "equals",
          "setConf",
          "getConf",
          "readObject",
          "writeObject",
          "readResolve",
          "writeReplace");

  /** Methods that Hadoop calls in the driver only. */
  private static final NameList CLIENT_SIDE =
      new NameList("run([Ljava/lang/String;)I getSplits( checkOutputSpecs(");

  /** A reached method's reference to a shared class or member, or to a string. */
  record Use(Member user, Reference target) {
    /** The start of a sentence: who uses what. */
    String describe() {
      return user
          + " uses "
          + target.owner().replace('/', '.')
          + (target.isMember() && !target.name().equals("<init>") ? "." + target.name() : "");
    }
  }

  /** A reached method's access to one of the job's static fields. */
  record Access(Member user, Member field, int position) {}

  final List<Member> methods = new ArrayList<>();
  final List<Use> uses = new ArrayList<>();
  final List<Access> accesses = new ArrayList<>();

  /** The classes that get initialized. */
  final Set<ClassFile> types = new LinkedHashSet<>();

  private final JobClasses classes;
  private final boolean wholeTask;
  private final Map<String, Use> firstUses = new LinkedHashMap<>();
  private final Set<Member> reached = new HashSet<>();
  private final Set<ClassFile> instantiated = new HashSet<>();
  private final Set<String> called = new HashSet<>();
  private final Map<String, List<Member>> uncalled = new HashMap<>();

  private Reachability(JobClasses classes, boolean wholeTask) {
    this.classes = classes;
    this.wholeTask = wholeTask;
  }

  /** What initializing a class runs. */
  static Reachability ofInitializer(ClassFile type, JobClasses classes) {
    Reachability code = new Reachability(classes, false);
    code.initialize(type);
    code.follow();
    return code;
  }

  /** What a task runs. Any class that it mentions, even in a string, may be made by reflection. */
  static Reachability ofTask(Iterable<ClassFile> configured, JobClasses classes) {
    Reachability code = new Reachability(classes, true);
    for (ClassFile type : configured) {
      code.construct(type);
    }
    code.follow();
    return code;
  }

  /** What calling some methods on an instance of a class runs. */
  static Reachability ofMethods(ClassFile type, List<Member> called, JobClasses classes) {
    Reachability code = new Reachability(classes, false);
    code.instantiate(type);
    for (Member method : called) {
      code.reach(method);
    }
    code.follow();
    return code;
  }

  /** A reached class that extends or implements a type in the list. */
  @Nullable ClassFile findSubtype(NameList supertypes) {
    for (ClassFile type : types) {
      for (String supertype : type.supertypes) {
        if (supertypes.matches(supertype)) {
          return type;
        }
      }
    }
    return null;
  }

  /** The first use of a shared class or member in the list. */
  @Nullable Use findUse(NameList targets) {
    for (Map.Entry<String, Use> use : firstUses.entrySet()) {
      if (targets.matches(use.getKey())) {
        return use.getValue();
      }
    }
    return null;
  }

  private void use(Member user, Reference target) {
    Use use = new Use(user, target);
    uses.add(use);
    if (target.kind() != Kind.STRING) {
      firstUses.putIfAbsent(target.qualified(), use);
    }
  }

  boolean isComplete() {
    return types.size() <= MAX_CLASSES;
  }

  /** The nearest shared classes and interfaces above {@code type}, its superclass's first. */
  private List<String> sharedSupertypes(ClassFile type) {
    List<String> shared = new ArrayList<>();
    for (ClassFile own : hierarchy(type)) {
      for (String supertype : own.supertypes) {
        if (classes.find(supertype) == null) {
          shared.add(supertype);
        }
      }
    }
    return shared;
  }

  /** The class and its supertypes among the job's own, superclasses first. */
  private Set<ClassFile> hierarchy(ClassFile type) {
    Set<ClassFile> found = new LinkedHashSet<>();
    collectHierarchy(type, found);
    return found;
  }

  private void collectHierarchy(@Nullable ClassFile type, Set<ClassFile> found) {
    if (type != null && found.add(type)) {
      for (String supertype : type.supertypes) {
        collectHierarchy(classes.find(supertype), found);
      }
    }
  }

  private void follow() {
    for (int next = 0; next < methods.size() && isComplete(); next++) {
      Member method = methods.get(next);
      for (Reference reference : method.references()) {
        visit(method, reference);
      }
    }
  }

  private void visit(Member user, Reference reference) {
    Kind kind = reference.kind();
    if (kind == Kind.VIRTUAL_CALL && called.add(reference.signature())) {
      for (Member method : uncalled.getOrDefault(reference.signature(), List.of())) {
        reach(method);
      }
    }
    ClassFile owner =
        kind == Kind.STRING ? classNamedBy(reference.owner()) : classes.find(reference.owner());
    if (owner == null) {
      use(user, reference);
    } else if (reference.isMember()) {
      visitMember(user, reference, owner);
    } else if (kind == Kind.NEW) {
      instantiate(owner);
    } else if (wholeTask) {
      construct(owner);
    }
  }

  private @Nullable ClassFile classNamedBy(String text) {
    return wholeTask && ConfiguredClasses.looksLikeClass(text)
        ? classes.find(text.replace('.', '/'))
        : null;
  }

  private void visitMember(Member user, Reference reference, ClassFile owner) {
    String superclass = owner.superclass();
    for (ClassFile type : hierarchy(owner)) {
      Member member = type.member(reference.signature());
      if (member != null) {
        if (member.isStatic()) {
          initialize(type);
        }
        if (reference.kind() == Kind.STATIC_FIELD) {
          accesses.add(new Access(user, member, reference.position()));
        } else if (reference.kind() != Kind.INSTANCE_FIELD) {
          reach(member);
        }
        return;
      }
      if (type.name.equals(superclass)) {
        superclass = type.superclass();
      }
    }
    use(user, reference.inheritedFrom(superclass));
  }

  private void construct(ClassFile type) {
    instantiate(type);
    for (Member method : type.methods()) {
      if (method.name.equals("<init>")) {
        reach(method);
      }
    }
  }

  private void instantiate(ClassFile type) {
    if (!instantiated.add(type)) {
      return;
    }
    initialize(type);
    boolean calledBack = false;
    for (String supertype : sharedSupertypes(type)) {
      calledBack |=
          !PASSIVE.contains(supertype)
              && (wholeTask || !supertype.startsWith("org/apache/hadoop/"));
    }
    for (ClassFile own : hierarchy(type)) {
      for (Member method : own.methods()) {
        if (!method.isStatic() && !method.name.equals("<init>")) {
          offer(method, calledBack);
        }
      }
    }
  }

  private void offer(Member method, boolean calledBack) {
    String signature = method.signature();
    boolean visible = (method.access & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    if (called.contains(signature)
        || ALWAYS_CALLABLE.contains(method.name)
        || (calledBack && visible && !CLIENT_SIDE.matches(signature))) {
      reach(method);
    } else {
      uncalled.computeIfAbsent(signature, unused -> new ArrayList<>()).add(method);
    }
  }

  private void initialize(ClassFile type) {
    if (types.contains(type)) {
      return;
    }
    for (ClassFile own : hierarchy(type)) {
      types.add(own);
      Member initializer = own.member(ClassFile.INITIALIZER);
      if (initializer != null) {
        reach(initializer);
      }
    }
  }

  private void reach(Member method) {
    if (reached.add(method)) {
      methods.add(method);
    }
  }
}
