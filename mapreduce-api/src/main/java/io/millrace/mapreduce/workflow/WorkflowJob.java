package io.millrace.mapreduce.workflow;

import io.millrace.core.settings.Settings;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import io.millrace.tasktracker.isolation.TaskCode;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.security.Credentials;
import org.jspecify.annotations.Nullable;

/** A job while its workflow is planned and run: a private copy, and its place among the others. */
final class WorkflowJob {
  private static final Set<String> REDUCE_KEYS =
      Set.of(MRJobConfig.REDUCE_CLASS_ATTR, "mapred.reducer.class");
  private static final Set<String> MAP_KEYS =
      Set.of(
          MRJobConfig.MAP_CLASS_ATTR,
          MRJobConfig.COMBINE_CLASS_ATTR,
          MultipleInputs.DIR_MAPPERS,
          "mapred.mapper.class",
          "mapred.combiner.class");

  final Definition definition;
  final String name;
  final JobConf conf;
  final List<JobInput> inputs;
  final @Nullable Path output;
  final List<Dependency> incoming = new ArrayList<>();
  final List<Dependency> outgoing = new ArrayList<>();

  /** What its maps and its reduces can do; null if the code cannot be read. */
  final @Nullable TaskCode mapCode;

  final @Nullable TaskCode reduceCode;

  boolean kept;

  WorkflowJob(Definition definition, String name) throws IOException {
    this.definition = definition;
    this.name = name;
    conf = new JobConf(definition.conf());
    conf.setCredentials(new Credentials(conf.getCredentials()));
    conf.set(MRConfig.FRAMEWORK_NAME, "millrace");
    try {
      Settings.validate(conf);
    } catch (IllegalArgumentException e) {
      throw new InvalidJobConfException(e.getMessage());
    }
    FastLocalFileSystem.install(conf);
    // Submission would decide this, and the plan depends on it.
    boolean newApi = definition.mayUseNewApi();
    conf.setBooleanIfUnset(
        "mapred.mapper.new-api", newApi && conf.get("mapred.mapper.class") == null);
    if (!isMapOnly() || !newApi) {
      conf.setBooleanIfUnset(
          "mapred.reducer.new-api", newApi && conf.get("mapred.reducer.class") == null);
    }
    inputs = JobInput.of(conf);
    Path directory = org.apache.hadoop.mapred.FileOutputFormat.getOutputPath(conf);
    output = directory == null ? null : PathPatterns.qualify(directory, conf);
    mapCode = TaskCode.of(conf, REDUCE_KEYS);
    reduceCode = isMapOnly() ? mapCode : TaskCode.of(conf, MAP_KEYS);
  }

  boolean isMapOnly() {
    return conf.getNumReduceTasks() == 0;
  }

  boolean writesWithNewApi() {
    return isMapOnly() ? conf.getUseNewMapper() : conf.getUseNewReducer();
  }

  /** Whether its output goes to its output format, and not only to other jobs' mappers. */
  boolean writesOutput() {
    return kept || outgoing.isEmpty() || !outgoing.stream().allMatch(Dependency::isFused);
  }

  List<Dependency> fusedInputs() {
    return incoming.stream().filter(Dependency::isFused).toList();
  }

  List<Dependency> fusedOutputs() {
    return outgoing.stream().filter(Dependency::isFused).toList();
  }

  /** The jobs that it waits for, directly or not. */
  Set<WorkflowJob> ancestors() {
    Set<WorkflowJob> found = new LinkedHashSet<>();
    Queue<Dependency> open = new ArrayDeque<>(incoming);
    while (!open.isEmpty()) {
      WorkflowJob producer = open.remove().producer;
      if (found.add(producer)) {
        open.addAll(producer.incoming);
      }
    }
    return found;
  }

  /** The files and archives of its distributed cache. */
  List<Path> cached() throws IOException {
    List<Path> paths = new ArrayList<>();
    for (String key :
        List.of(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES, "tmpfiles", "tmparchives")) {
      for (String entry : conf.getTrimmedStringCollection(key)) {
        URI uri = URI.create(entry);
        paths.add(
            PathPatterns.qualify(
                new Path(uri.getScheme(), uri.getAuthority(), uri.getPath()), conf));
      }
    }
    return paths;
  }

  /** The code of its maps and reduces, as far as it can be read. */
  List<TaskCode> code() {
    return Stream.of(mapCode, reduceCode).filter(Objects::nonNull).toList();
  }

  /** As {@link TaskCode#findUse}, in any of its tasks. */
  @Nullable String findUse(String prefixes) {
    for (TaskCode code : code()) {
      String use = code.findUse(prefixes);
      if (use != null) {
        return use;
      }
    }
    return null;
  }

  /** A new object to submit, which may change its configuration. */
  Job newJob() throws IOException {
    return Job.getInstance(conf);
  }

  @Override
  public String toString() {
    return '"' + name + '"';
  }
}
