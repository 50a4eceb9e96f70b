package io.millrace.mapreduce.workflow;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/** One input path of a job, with the names of the classes that read and map its files. */
record JobInput(Path path, String format, String mapper) {
  private static final List<String> PATH_KEYS =
      List.of(MultipleInputs.DIR_FORMATS, MultipleInputs.DIR_MAPPERS);

  /** The settings that list a job's inputs. */
  static final List<String> KEYS =
      List.of(FileInputFormat.INPUT_DIR, MultipleInputs.DIR_FORMATS, MultipleInputs.DIR_MAPPERS);

  static List<JobInput> of(JobConf conf) throws IOException {
    boolean newApi = conf.getUseNewMapper();
    String format =
        newApi
            ? conf.getTrimmed(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, TextInputFormat.class.getName())
            : conf.getTrimmed(
                "mapred.input.format.class",
                org.apache.hadoop.mapred.TextInputFormat.class.getName());
    String mapper =
        conf.getTrimmed(mapperKey(conf), (newApi ? Mapper.class : IdentityMapper.class).getName());
    List<JobInput> inputs = new ArrayList<>();
    if (isDelegating(format, "InputFormat")) {
      Map<String, String> mappers =
          isDelegating(mapper, "Mapper") ? pairs(conf, MultipleInputs.DIR_MAPPERS) : Map.of();
      for (var entry : pairs(conf, MultipleInputs.DIR_FORMATS).entrySet()) {
        Path path = PathPatterns.qualify(new Path(entry.getKey()), conf);
        inputs.add(
            new JobInput(path, entry.getValue(), mappers.getOrDefault(entry.getKey(), mapper)));
      }
    } else {
      for (Path path : org.apache.hadoop.mapred.FileInputFormat.getInputPaths(conf)) {
        inputs.add(new JobInput(PathPatterns.qualify(path, conf), format, mapper));
      }
    }
    return inputs;
  }

  static String mapperKey(JobConf conf) {
    return conf.getUseNewMapper() ? MRJobConfig.MAP_CLASS_ATTR : "mapred.mapper.class";
  }

  /** Makes a job read one directory wherever it names any of some others. */
  static void redirect(JobConf conf, Set<Path> from, Path to) throws IOException {
    Path[] paths = org.apache.hadoop.mapred.FileInputFormat.getInputPaths(conf);
    for (int i = 0; i < paths.length; i++) {
      paths[i] = from.contains(PathPatterns.qualify(paths[i], conf)) ? to : paths[i];
    }
    if (paths.length > 0) {
      org.apache.hadoop.mapred.FileInputFormat.setInputPaths(conf, paths);
    }
    for (String key : PATH_KEYS) {
      List<String> entries = new ArrayList<>();
      for (var entry : pairs(conf, key).entrySet()) {
        boolean moved = from.contains(PathPatterns.qualify(new Path(entry.getKey()), conf));
        entries.add((moved ? to.toString() : entry.getKey()) + ";" + entry.getValue());
      }
      if (!entries.isEmpty()) {
        conf.set(key, String.join(",", entries));
      }
    }
  }

  private static boolean isDelegating(String type, String role) {
    return type.equals("org.apache.hadoop.mapreduce.lib.input.Delegating" + role)
        || type.equals("org.apache.hadoop.mapred.lib.Delegating" + role);
  }

  /** Reads the {@code path;class,path;class} lists of both APIs' {@code MultipleInputs}. */
  private static Map<String, String> pairs(JobConf conf, String key) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String entry : conf.getStringCollection(key)) {
      int cut = entry.lastIndexOf(';');
      if (cut > 0) {
        pairs.put(entry.substring(0, cut), entry.substring(cut + 1));
      }
    }
    return pairs;
  }
}
