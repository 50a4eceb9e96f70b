package io.millrace.tasktracker.isolation;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pig, Crunch and Parquet, which are too large to check and deserialize their work. All are written
 * for JVMs that run one task after another, so only the user's classes in that work need checking.
 */
final class KnownLibraries {
  static final NameList CLASSES =
      new NameList("org/apache/pig/ org/apache/crunch/ org/apache/parquet/");

  /** Their statics are caches, or are set again by each task. */
  static final NameList WITH_DEPENDENCIES =
      new NameList(
          """
          org/apache/pig/ org/apache/crunch/ org/joda/time/ org/antlr/runtime/ dk/brics/automaton/
          org/apache/commons/lang/ org/apache/commons/collections/ org/apache/commons/pool/
          org/apache/parquet/ shaded/parquet/ io/airlift/compress/
          """);

  /** These run programs or code named in a string, open links as files, or fill Avro's caches. */
  private static final NameList NEED_A_JVM =
      new NameList(
          """
          java/lang/invoke/SerializedLambda
          org/apache/crunch/types/avro/ org/apache/crunch/scrunch/ org/apache/crunch/contrib/ org/apache/crunch/io/hbase/
          org/apache/crunch/io/avro/ org/apache/crunch/io/parquet/ org/apache/crunch/io/orc/ org/apache/crunch/kafka/
          org/apache/pig/scripting/ org/apache/pig/piggybank/ org/apache/parquet/avro/ReflectDataSupplier
          org/apache/pig/impl/streaming/ org/apache/pig/impl/builtin/StreamingUDF
          org/apache/pig/backend/hadoop/executionengine/physicalLayer/relationalOperators/POStream
          org/apache/pig/builtin/Bloom org/apache/pig/builtin/Invoke org/apache/pig/builtin/GenericInvoker
          org/apache/pig/builtin/Hive org/apache/pig/builtin/Orc org/apache/pig/builtin/Parquet
          org/apache/pig/builtin/Avro org/apache/pig/builtin/Trevni
          """);

  /** Pig's defaults name its adapters for these stores, so a plan does not tell of their use. */
  private static final List<String> STORES =
      List.of("org/apache/hadoop/hbase/HConstants", "org/apache/accumulo/core/Constants");

  /** Pig then generates classes, which its tasks load from links. */
  private static final String GENERATES_CLASSES = "pig.schematuple";

  private KnownLibraries() {}

  static JobClasses hiddenIn(JobClasses classes) {
    return name -> CLASSES.matches(name) ? null : classes.find(name);
  }

  /** Why a slot loader is not enough for the library's own part of the job. */
  static @Nullable String reason(ConfiguredClasses job, Set<String> plan, JobClasses classes) {
    for (Map.Entry<String, String> setting : job.settings) {
      if (setting.getKey().equals(GENERATES_CLASSES) && setting.getValue().trim().equals("true")) {
        return GENERATES_CLASSES + " makes tasks load classes from their working directory.";
      }
    }
    for (String name : job.names) {
      if (CLASSES.matches(name) && classes.find(name) == null && isInJvm(name)) {
        return name.replace('/', '.') + " is on Hadoop's class path, where tasks would share it.";
      }
    }
    for (String store : STORES) {
      if (classes.find(store) != null || isInJvm(store)) {
        return "The job may use the client of " + store.replace('/', '.') + ", which is unchecked.";
      }
    }
    for (String name : plan) {
      if (NEED_A_JVM.matches(name) && (classes.find(name) != null || isInJvm(name))) {
        return "The job's plan has " + name.replace('/', '.') + ", whose work cannot be checked.";
      }
    }
    return null;
  }

  private static boolean isInJvm(String name) {
    return SharedClassPath.LOADER.getResource(name + ".class") != null;
  }
}
