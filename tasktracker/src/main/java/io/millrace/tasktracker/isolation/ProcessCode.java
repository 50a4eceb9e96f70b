package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.ClassFile.Member;
import io.millrace.tasktracker.isolation.Reachability.Use;
import io.millrace.tasktracker.isolation.Reference.Kind;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What in the code that a task can reach calls for processes. */
final class ProcessCode {
  /** Shared members that a thread cannot be trusted with, and the end of a sentence on why. */
  private record Rule(NameList targets, String consequence) {
    Rule(String consequence, String targets) {
      this(new NameList(targets), consequence);
    }
  }

  private static final List<Rule> WHOLE_JVM_RULES =
      List.of(
          new Rule("loads a native library", "java/lang/System.load java/lang/Runtime.load"),
          new Rule(
              "changes the whole JVM",
              """
              java/lang/System.set java/lang/System.clearProperty java/util/TimeZone.setDefault
              java/util/Locale.setDefault java/lang/Thread.setDefaultUncaught java/net/URL.setURLStreamHandlerFactory
              java/net/Authenticator.setDefault java/net/ProxySelector.setDefault java/net/CookieHandler.setDefault
              javax/net/ssl/HttpsURLConnection.setDefault javax/net/ssl/SSLContext.setDefault
              java/security/Security.addProvider java/security/Security.insertProviderAt java/security/Security.setProperty
              javax/security/auth/login/Configuration.setConfiguration javax/management/MBeanServer.registerMBean
              java/sql/DriverManager. org/apache/log4j/Logger.addAppender org/apache/hadoop/fs/FileSystem.closeAll(
              org/apache/hadoop/io/WritableName.setName org/apache/hadoop/io/WritableName.addName
              org/apache/hadoop/security/UserGroupInformation.set org/apache/hadoop/security/UserGroupInformation.loginUserFromKeytab(
              org/apache/hadoop/util/ExitUtil.terminate org/apache/hadoop/util/ExitUtil.halt
              """),
          new Rule(
              "waits for the JVM to end",
              "java/lang/Runtime.addShutdownHook org/apache/hadoop/util/ShutdownHookManager.addShutdownHook"),
          new Rule("expects the job on the JVM's class path", "java/lang/ClassLoader.getSystem"),
          new Rule(
              "brings in code that cannot be checked",
              "java/io/ObjectInputStream.readObject javax/script/"));

  private static final Rule STARTS_PROGRAMS =
      new Rule(
          "starts a program in the task's working directory",
          "java/lang/ProcessBuilder. java/lang/Runtime.exec org/apache/hadoop/util/Shell$ShellCommandExecutor. org/apache/hadoop/util/Shell.execCommand");

  /** These are settled by a process in which attempts take turns. */
  private static final List<Rule> ONE_AT_A_TIME_RULES =
      List.of(
          STARTS_PROGRAMS,
          new Rule(
              "may write to the task's working directory",
              """
              java/io/FileOutputStream.<init> java/io/FileWriter.<init> java/io/RandomAccessFile.<init>
              java/io/PrintWriter.<init>(Ljava/lang/String; java/io/PrintWriter.<init>(Ljava/io/File;
              java/io/PrintStream.<init>(Ljava/lang/String; java/io/PrintStream.<init>(Ljava/io/File;
              java/io/File.mkdir java/io/File.createNewFile java/nio/file/Files.write java/nio/file/Files.copy
              java/nio/file/Files.newOutputStream java/nio/file/Files.newBufferedWriter java/nio/file/Files.createFile
              java/nio/file/Files.createDirector org/apache/commons/io/FileUtils.write org/apache/commons/io/FileUtils.copy
              org/apache/parquet/io/LocalOutputFile.
              """),
          new Rule(
              ProcessSettings.HADOOP_STATICS, "keeps a task's state in static fields of Hadoop"));

  /** The working directory is on a task's class path too, so a resource may be a link. */
  private static final NameList LINK_READERS =
      new NameList(
          """
          java/io/File. java/io/FileInputStream. java/io/FileReader. java/nio/file/Files. java/nio/file/Path
          java/nio/file/FileSystem java/nio/channels/FileChannel.open java/util/zip/ZipFile. java/util/jar/JarFile.
          java/net/URL. java/net/URLClassLoader. java/lang/Class.getResource java/lang/ClassLoader.getResource
          org/apache/hadoop/conf/Configuration.addResource(Ljava/lang/String; org/apache/hadoop/conf/Configuration.addResource(Lorg/apache/hadoop/fs/Path;
          org/apache/hadoop/conf/Configuration.getResource org/apache/hadoop/conf/Configuration.getConfResource
          org/apache/hadoop/mapred/JobConf.addResource org/apache/hadoop/mapred/JobConf.getResource
          org/apache/hadoop/mapred/JobConf.getConfResource org/apache/hadoop/fs/LocalFileSystem.pathToFile
          org/apache/hadoop/fs/RawLocalFileSystem.pathToFile javax/xml/
          """);

  private static final NameList PROPERTY_WRITERS =
      new NameList(
          "java/util/Properties.put java/util/Properties.setProperty java/util/Properties.load java/util/Properties.remove");

  private ProcessCode() {}

  static @Nullable String reason(Reachability code, boolean hasCacheLinks) {
    String reason = reasonForNewJvms(code);
    if (reason == null) {
      reason = broken(ONE_AT_A_TIME_RULES, code);
    }
    return reason == null && hasCacheLinks ? opensLinks(code) : reason;
  }

  static @Nullable String opensLinks(Reachability code) {
    Use reader = code.findUse(LINK_READERS);
    reader = reader != null ? reader : code.findUse(STARTS_PROGRAMS.targets);
    return reader == null
        ? null
        : reader.describe() + ", which may open a link of the distributed cache.";
  }

  private static @Nullable String broken(List<Rule> rules, Reachability code) {
    for (Rule rule : rules) {
      Use use = code.findUse(rule.targets);
      if (use != null) {
        return use.describe() + ", which " + rule.consequence + ".";
      }
    }
    return null;
  }

  /** What a process does not settle as long as attempts take turns in it. */
  static @Nullable String reasonForNewJvms(Reachability code) {
    String reason = broken(WHOLE_JVM_RULES, code);
    if (reason != null) {
      return reason;
    }
    for (Use use : code.uses) {
      String consequence = consequenceInContext(use, code);
      if (consequence != null) {
        return use.user() + " " + consequence + ".";
      }
    }
    for (Member method : code.methods) {
      if (Modifier.isNative(method.access)) {
        return method + " is a native method.";
      }
    }
    return code.isComplete()
        ? null
        : "The tasks reach more than "
            + Reachability.MAX_CLASSES
            + " of the job's classes, too many to check.";
  }

  private static @Nullable String consequenceInContext(Use use, Reachability code) {
    Reference target = use.target();
    if (target.kind() == Kind.STRING) {
      return target.owner().startsWith("jclass:")
          ? "names a comparator that TFile loads from the JVM's class path"
          : null;
    }
    if (target.name().equals("getProperties") && target.owner().equals("java/lang/System")) {
      for (Reference other : use.user().references()) {
        if (PROPERTY_WRITERS.matches(other.qualified())) {
          return "may change the system properties";
        }
      }
    }
    // Avro's own input and output formats make a data model for each task.
    if (target.owner().startsWith("org/apache/avro/reflect/")
        && !use.user().owner().name.startsWith("org/apache/avro/")) {
      return "uses Avro's reflection, which remembers classes by name for the whole JVM";
    }
    if (isRegistration(target) && !registersOnlyOwnClasses(use.user(), code)) {
      return "may register a comparator or factory for a class that other jobs use";
    }
    if (packageOf(target.owner()).equals(packageOf(use.user().owner().name))
        && isPackagePrivate(target)) {
      return "uses a package-private part of "
          + target.owner().replace('/', '.')
          + ", which needs the same class loader";
    }
    return null;
  }

  static boolean definesComparator(Reference target) {
    return target.name().equals("define")
        && target.descriptor().endsWith("/io/WritableComparator;)V");
  }

  private static boolean isRegistration(Reference target) {
    return definesComparator(target)
        || (target.name().equals("setFactory") && target.owner().endsWith("/io/WritableFactories"));
  }

  /** The registered class is among the method's class literals, unless it has none. */
  private static boolean registersOnlyOwnClasses(Member method, Reachability code) {
    for (Use use : code.uses) {
      if (use.user().equals(method) && use.target().kind() == Kind.CLASS_LITERAL) {
        return false;
      }
    }
    for (Reference reference : method.references()) {
      if (reference.kind() == Kind.CLASS_LITERAL) {
        return true;
      }
    }
    return false;
  }

  private static String packageOf(String className) {
    return className.substring(0, className.lastIndexOf('/') + 1);
  }

  /** Overloads are not told apart. */
  private static boolean isPackagePrivate(Reference target) {
    Class<?> owner;
    try {
      owner = Class.forName(target.owner().replace('/', '.'), false, SharedClassPath.LOADER);
    } catch (ClassNotFoundException missingInAProcessToo) {
      return false;
    }
    int open = Modifier.PUBLIC | Modifier.PROTECTED;
    List<java.lang.reflect.Member> members = new ArrayList<>();
    Collections.addAll(members, owner.getDeclaredConstructors());
    Collections.addAll(members, owner.getDeclaredMethods());
    Collections.addAll(members, owner.getDeclaredFields());
    String name = target.name().equals("<init>") ? owner.getName() : target.name();
    for (java.lang.reflect.Member member : members) {
      if (member.getName().equals(name)
          && (member.getModifiers() & (open | Modifier.PRIVATE)) == 0) {
        return true;
      }
    }
    return !owner.isArray() && (owner.getModifiers() & open) == 0;
  }
}
