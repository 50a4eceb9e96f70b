package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Reachability.Use;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a job's tasks need processes of their own, with a flat class path, a private
 * working directory and their own system properties. When unsure, they do.
 */
public final class ProcessNeeds {
  private static final NameList JOINS =
      new NameList("org/apache/hadoop/mapred/join/ org/apache/hadoop/mapreduce/lib/join/");
  private static final NameList TUPLES =
      new NameList(
          "org/apache/hadoop/mapred/join/TupleWritable org/apache/hadoop/mapreduce/lib/join/TupleWritable");
  private static final NameList SEQUENCE_FILE_INPUT =
      new NameList(
          "org/apache/hadoop/mapred/SequenceFileInput org/apache/hadoop/mapreduce/lib/input/SequenceFileInput");
  private static final NameList HADOOP_IO = new NameList("org/apache/hadoop/io/");
  private static final NameList SPLITS =
      new NameList(
          """
          org/apache/hadoop/mapred/InputSplit org/apache/hadoop/mapred/FileSplit
          org/apache/hadoop/mapred/MultiFileSplit org/apache/hadoop/mapred/lib/CombineFileSplit
          org/apache/hadoop/mapreduce/InputSplit org/apache/hadoop/mapreduce/lib/input/FileSplit
          org/apache/hadoop/mapreduce/lib/input/CombineFileSplit
          """);
  private static final NameList SERIALIZABLE =
      new NameList(
          "java/io/ java/util/ java/lang/Enum java/lang/Number java/lang/Exception java/lang/RuntimeException");
  private static final NameList UNCONFIGURED_READERS =
      new NameList(
          """
          org/apache/hadoop/io/ObjectWritable.<init> org/apache/hadoop/io/ObjectWritable.readObject
          org/apache/hadoop/io/EnumSetWritable.<init>
          """);
  private static final NameList AVRO_RECORDS =
      new NameList("org/apache/avro/specific/SpecificRecord");

  /** What Hadoop looks up once for the whole JVM. */
  private static final List<String> SERVICES =
      List.of(
          "org.apache.hadoop.fs.FileSystem",
          "org.apache.hadoop.io.compress.CompressionCodec",
          "org.apache.hadoop.security.token.TokenIdentifier",
          "org.apache.hadoop.security.alias.CredentialProviderFactory");

  private ProcessNeeds() {}

  /**
   * Why the job cannot run in threads, as a sentence; empty if it can.
   *
   * @param classPath as for {@link SlotLoader#acquire}
   * @param hasCacheLinks whether the distributed cache links files or archives into the working
   *     directory; jars that are only on the class path do not count
   */
  public static Optional<String> reason(
      Configuration job, List<Path> classPath, boolean hasCacheLinks) {
    ConfiguredClasses configured = new ConfiguredClasses(job);
    String reason = ProcessSettings.reason(configured);
    return reason != null
        ? Optional.of(reason)
        : inspect(job, configured, classPath, code -> ProcessCode.reason(code, hasCacheLinks));
  }

  /**
   * Whether a job that has processes needs its classes on their class path. If not, a slot loader
   * in each process gives every attempt what a new JVM would.
   */
  public static boolean needsFlatClassPath(Configuration job, List<Path> classPath) {
    ConfiguredClasses configured = new ConfiguredClasses(job);
    if (ProcessSettings.reasonForNewJvms(configured) != null
        || inspect(job, configured, classPath, ProcessCode::reasonForNewJvms).isPresent()) {
      return true;
    }
    JobClassPath classes = open(job, classPath);
    try {
      // A slot loader would leave these to the JVM, with their statics.
      JobClasses inJvm = new LoadersClasses(SharedClassPath.LOADER);
      for (String name : configured.names) {
        if (classes.find(name) == null && inJvm.find(name) != null) {
          return true;
        }
      }
      return false;
    } finally {
      classes.release();
    }
  }

  /** Whether an attempt may leave something in a JVM that has the job on its class path. */
  public static boolean mayChangeJvm(Configuration job, ClassLoader classes) {
    ConfiguredClasses configured = new ConfiguredClasses(job);
    return ProcessSettings.reasonForNewJvms(configured) != null
        || configured.includes(KnownLibraries.CLASSES)
        || SharedStatics.sharesMutableStatics(job, classes);
  }

  private static JobClassPath open(Configuration job, List<Path> classPath) {
    return JobClassPath.open(
        classPath,
        job.getBoolean(MRJobConfig.MAPREDUCE_JOB_USER_CLASSPATH_FIRST, false)
            || job.getBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, false));
  }

  private static Optional<String> inspect(
      Configuration job,
      ConfiguredClasses configured,
      List<Path> classPath,
      Function<Reachability, @Nullable String> rules) {
    JobClassPath classes = open(job, classPath);
    try {
      if (configured.includes(StreamingCommands.CLASSES)
          && classes.find(StreamingCommands.STARTER) == null) {
        return Optional.of(
            "Streaming is not among the job's own classes, so its commands would run in the driver's directory.");
      }
      JobClasses checked = StreamingCommands.hiddenIn(classes);
      if (configured.includes(KnownLibraries.CLASSES)) {
        Set<String> plan = PlanNames.of(job, configured.settings);
        String reason = KnownLibraries.reason(configured, plan, classes);
        if (reason != null) {
          return Optional.of(reason);
        }
        configured.names.addAll(plan);
        checked = KnownLibraries.hiddenIn(checked);
      }
      Reachability code = configured.reach(checked);
      String reason = rules.apply(code);
      if (reason == null) {
        reason = classesHadoopLoads(job, configured, code);
      }
      return Optional.ofNullable(reason != null ? reason : ownServices(classes));
    } catch (IOException | UncheckedIOException | LinkageError | IndexOutOfBoundsException e) {
      return Optional.of("The job's classes cannot be checked: " + e + ".");
    } finally {
      classes.release();
    }
  }

  /** {@code MapWritable} and {@code GenericWritable} are not among these: they ask the task. */
  private static @Nullable String classesHadoopLoads(
      Configuration job, ConfiguredClasses configured, Reachability code) {
    ClassFile own = code.findSubtype(AVRO_RECORDS);
    if (own != null) {
      return "Avro remembers the record class " + own.javaName() + " by name for the whole JVM.";
    }
    if (job.get(CommonConfigurationKeysPublic.IO_SERIALIZATIONS_KEY, "")
        .contains(".JavaSerialization")) {
      own = code.findSubtype(SERIALIZABLE);
      if (own != null) {
        return cannotSee("JavaSerialization", own);
      }
    }
    ClassFile writable = code.findSubtype(HADOOP_IO);
    if (configured.includes(JOINS) || code.findUse(JOINS) != null) {
      own = writable != null ? writable : code.findSubtype(SPLITS);
      own = own != null ? own : code.findSubtype(JOINS);
      if (own != null) {
        return cannotSee("Hadoop's join library", own);
      }
      if (configured.includes(TUPLES) && configured.includes(SEQUENCE_FILE_INPUT)) {
        return "TupleWritable cannot load the job's classes, which its sequence files may hold.";
      }
    }
    Use reader = writable == null ? null : code.findUse(UNCONFIGURED_READERS);
    return reader == null
        ? null
        : reader.describe() + ", which cannot load the job's classes without a configuration.";
  }

  private static String cannotSee(String loader, ClassFile own) {
    return loader + " would have to load " + own.javaName() + " from the JVM's class path.";
  }

  private static @Nullable String ownServices(JobClassPath classes) throws IOException {
    for (String service : SERVICES) {
      for (URL list : classes.ownResources("META-INF/services/" + service)) {
        try (BufferedReader lines =
            new BufferedReader(new InputStreamReader(list.openStream(), StandardCharsets.UTF_8))) {
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            ClassFile provider = classes.find(line.split("#", -1)[0].trim().replace('.', '/'));
            if (provider != null
                && SharedClassPath.LOADER.getResource(provider.name + ".class") == null) {
              return cannotSee("Hadoop's service lookup", provider);
            }
          }
        }
      }
    }
    return null;
  }
}
