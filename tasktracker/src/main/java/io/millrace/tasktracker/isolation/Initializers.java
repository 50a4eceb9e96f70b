package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import io.millrace.tasktracker.isolation.Reachability.Access;
import io.millrace.tasktracker.isolation.Reachability.Use;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.lang.reflect.Modifier;
import java.util.Optional;

/**
 * Judges whether a static initializer would give the same result in every task. It may use only
 * shared code that is known to depend on its arguments alone.
 */
final class Initializers {
  private static final NameList REPEATABLE =
      new NameList(
          """
          [ java/lang/Object. java/lang/Enum. java/lang/Record. java/lang/String java/lang/CharSequence.
          java/lang/Boolean. java/lang/Byte. java/lang/Character java/lang/Short. java/lang/Integer.
          java/lang/Long. java/lang/Float. java/lang/Double. java/lang/Number. java/lang/Void.
          java/lang/Math. java/lang/StrictMath. java/lang/Iterable. java/lang/Comparable.
          java/lang/System.arraycopy java/lang/System.lineSeparator java/lang/Class.getName
          java/lang/Class.getSimpleName java/lang/Class.getCanonicalName java/lang/Class.getEnumConstants
          java/lang/Class.desiredAssertionStatus java/lang/invoke/LambdaMetafactory.
          java/lang/invoke/StringConcatFactory. java/lang/invoke/MethodHandles.lookup(
          java/lang/invoke/MethodHandles$Lookup.lookupClass java/lang/runtime/ java/math/ java/nio/charset/
          java/time/Duration. java/time/format/DateTimeFormatter.ofPattern java/time/format/DateTimeFormatter.ISO_
          java/util/Abstract java/util/Array java/util/BitSet. java/util/Collection java/util/Comparator.
          java/util/Enum java/util/Hash java/util/Iterator. java/util/Linked java/util/List java/util/Locale.
          java/util/Map java/util/Navigable java/util/Objects. java/util/Optional java/util/Set. java/util/Sorted
          java/util/StringJoiner. java/util/StringTokenizer. java/util/Tree java/util/concurrent/TimeUnit.to
          java/util/concurrent/atomic/ java/util/function/ java/util/regex/ java/util/stream/
          java/util/logging/Logger. org/slf4j/Logger org/apache/log4j/Logger. org/apache/log4j/LogManager.getLogger
          org/apache/commons/logging/Log com/google/common/collect/ com/google/common/base/Preconditions.
          org/apache/hadoop/io/Text. org/apache/hadoop/io/BooleanWritable. org/apache/hadoop/io/ByteWritable.
          org/apache/hadoop/io/BytesWritable. org/apache/hadoop/io/ShortWritable. org/apache/hadoop/io/IntWritable.
          org/apache/hadoop/io/LongWritable. org/apache/hadoop/io/VIntWritable. org/apache/hadoop/io/VLongWritable.
          org/apache/hadoop/io/FloatWritable. org/apache/hadoop/io/DoubleWritable. org/apache/hadoop/io/NullWritable.
          org/apache/hadoop/io/BinaryComparable. org/apache/hadoop/io/DataInputBuffer. org/apache/hadoop/io/DataOutputBuffer.
          org/apache/hadoop/io/WritableComparator. org/apache/hadoop/io/WritableFactories.setFactory
          org/apache/hadoop/fs/Path.<init> org/apache/hadoop/conf/Configured.<init>
          """);

  private static final NameList EXCEPTIONS =
      new NameList(
          """
          java/lang/Object.hashCode java/lang/Object.wait java/lang/Boolean.getBoolean java/lang/Integer.getInteger
          java/lang/Long.getLong java/lang/Math.random java/lang/StrictMath.random java/math/BigInteger.probablePrime
          java/util/Collections.shuffle java/util/Locale.setDefault org/apache/hadoop/io/WritableComparator.getConf
          """);

  private Initializers() {}

  static Optional<String> whyUnrepeatable(ClassFile type, JobClasses classes) {
    Reachability code = Reachability.ofInitializer(type, classes);
    if (!code.isComplete()) {
      return Optional.of("runs too much code to check");
    }
    for (Use use : code.uses) {
      if (use.target().isMember() && !isRepeatable(use.target())) {
        return Optional.of("uses " + use.target().qualified());
      }
    }
    for (Member method : code.methods) {
      if (Modifier.isNative(method.access)) {
        return Optional.of("calls the native method " + method);
      }
    }
    for (Access access : code.accesses) {
      // A task may set another class's variable, have this class read it, and put it back.
      ClassFile owner = access.field().owner();
      boolean ownInitializer = access.user().isInitializer() && access.user().owner().equals(owner);
      if (!access.field().isFinal() && !owner.equals(type) && !ownInitializer) {
        return Optional.of("depends on the variable " + access.field());
      }
    }
    return Optional.empty();
  }

  private static boolean isRepeatable(Reference target) {
    String name = target.qualified();
    return REPEATABLE.matches(name) ? !EXCEPTIONS.matches(name) : isHarmlessInAnyClass(target);
  }

  /** Switching on an enum, and making an exception or a stock comparator. */
  private static boolean isHarmlessInAnyClass(Reference target) {
    String owner = target.owner();
    String self = "L" + owner + ";";
    if (target.name().equals("<init>")) {
      return owner.endsWith("Exception")
          || owner.endsWith("Error")
          || (owner.startsWith("org/apache/hadoop/io/") && owner.endsWith("Comparator"));
    }
    return (target.kind() == Kind.STATIC_FIELD && target.descriptor().equals(self))
        || target.signature().equals("values()[" + self)
        || target.signature().equals("ordinal()I");
  }
}
