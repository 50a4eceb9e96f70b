package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import io.millrace.tasktracker.isolation.Reachability.Access;
import io.millrace.tasktracker.isolation.Reachability.Use;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;

/** Decides whether tasks that use the driver's own classes would disturb each other. */
public final class SharedStatics {
  private static final NameList EMITTERS =
      new NameList(
          "write(Ljava/lang/Object;Ljava/lang/Object;)V collect(Ljava/lang/Object;Ljava/lang/Object;)V");
  private static final NameList CHAINS =
      new NameList("org/apache/hadoop/mapred/lib/Chain org/apache/hadoop/mapreduce/lib/chain/");

  /** Values that writing out does not change. */
  private static final NameList PLAIN_WRITABLES =
      new NameList(
          """
          Lorg/apache/hadoop/io/IntWritable; Lorg/apache/hadoop/io/LongWritable; Lorg/apache/hadoop/io/Text;
          Lorg/apache/hadoop/io/FloatWritable; Lorg/apache/hadoop/io/DoubleWritable; Lorg/apache/hadoop/io/BooleanWritable;
          Lorg/apache/hadoop/io/VIntWritable; Lorg/apache/hadoop/io/VLongWritable; Lorg/apache/hadoop/io/NullWritable;
          """);

  private final JobClasses classes;
  final Reachability code;

  /** A chain hands one mapper's output to the next, which may change it. */
  private final boolean chained;

  SharedStatics(ConfiguredClasses configured, JobClasses classes) {
    this.classes = classes;
    this.code = configured.reach(classes);
    this.chained = configured.includes(CHAINS);
  }

  /**
   * False only if the job's task code is known to use no mutable static state, and no registered
   * comparator that has state, so that its tasks may run at once.
   */
  public static boolean sharesMutableStatics(Configuration job, ClassLoader loader) {
    ConfiguredClasses configured = new ConfiguredClasses(job);
    if (configured.includes(ProcessSettings.HADOOP_STATICS) || hidesAClass(configured, loader)) {
      return true;
    }
    try {
      return new SharedStatics(configured, new LoadersClasses(loader)).anyMutable();
    } catch (UncheckedIOException | LinkageError | IndexOutOfBoundsException unreadable) {
      return true;
    }
  }

  /** Whether a class was made in memory, so that there is no file to check. */
  static boolean hidesAClass(ConfiguredClasses configured, ClassLoader loader) {
    for (Map.Entry<String, String> setting : configured.settings) {
      String name = setting.getValue().trim();
      if (setting.getKey().endsWith(".class")
          && !name.isEmpty()
          && loader.getResource(name.replace('.', '/') + ".class") == null) {
        return true;
      }
    }
    return false;
  }

  private boolean anyMutable() {
    if (ProcessCode.reason(code, false) != null || !mutableFields().isEmpty()) {
      return true;
    }
    for (Use use : code.uses) {
      if (ProcessCode.definesComparator(use.target()) && !createsOnlyStatelessObjects(use.user())) {
        return true;
      }
    }
    return false;
  }

  /** The static fields, and the enums with state, that the code uses and that can change. */
  Set<String> mutableFields() {
    Set<String> found = new TreeSet<>();
    for (Access access : code.accesses) {
      Member field = access.field();
      boolean initializing =
          access.user().isInitializer() && access.user().owner().equals(field.owner());
      if (!initializing && !field.isSynthetic() && !isConstant(field) && !isOnlyEmitted(access)) {
        found.add(field.toString());
      }
    }
    for (ClassFile type : code.types) {
      // Enum constants are also handed out by values() and valueOf(), with no access to be seen.
      if (isEnum(type) && !hasOnlyConstantFields(type)) {
        found.add(type.javaName());
      }
    }
    return found;
  }

  private boolean isConstant(Member field) {
    String descriptor = field.descriptor;
    if (!field.isFinal()) {
      return false;
    }
    if (descriptor.startsWith("[")) {
      return field.startsAsEmptyArray();
    }
    if (!descriptor.startsWith("L")
        || Snapshot.IMMUTABLE.matches(descriptor.substring(1).replace('/', '.'))) {
      return true;
    }
    ClassFile own = classes.find(descriptor.substring(1, descriptor.length() - 1));
    return own != null && isEnum(own);
  }

  /** The second case is a constant with a body of its own. */
  private boolean isEnum(ClassFile type) {
    ClassFile above = classes.find(type.superclass());
    return (above == null ? type : above).superclass().equals("java/lang/Enum");
  }

  private boolean hasOnlyConstantFields(ClassFile type) {
    for (Member field : type.fields()) {
      if (!field.isStatic() && !isConstant(field)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the field goes straight out as a value, as in {@code context.write(word, ONE)}. */
  private boolean isOnlyEmitted(Access access) {
    if (chained
        || !access.field().isFinal()
        || !PLAIN_WRITABLES.matches(access.field().descriptor)) {
      return false;
    }
    for (Reference next : access.user().references()) {
      if (next.position() == access.position() + 1) {
        return EMITTERS.matches(next.signature()) && classes.find(next.owner()) == null;
      }
    }
    return false;
  }

  private boolean createsOnlyStatelessObjects(Member registrar) {
    boolean createsAny = false;
    for (Reference reference : registrar.references()) {
      if (reference.kind() == Kind.NEW) {
        createsAny = true;
        if (!isStatelessComparator(reference.owner())) {
          return false;
        }
      }
    }
    return createsAny;
  }

  /** A {@code WritableComparator} that is asked to create keys deserializes into its own fields. */
  private boolean isStatelessComparator(String name) {
    ClassFile own = classes.find(name);
    if (own == null) {
      return name.startsWith("org/apache/hadoop/io/") && name.endsWith("Comparator");
    }
    for (Use use : code.uses) {
      Reference target = use.target();
      if (use.user().owner().equals(own)
          && target.name().equals("<init>")
          && target.owner().equals(own.superclass())
          && target.descriptor().endsWith("Z)V")) {
        return false;
      }
    }
    return hasOnlyConstantFields(own) && isStatelessComparator(own.superclass());
  }
}
