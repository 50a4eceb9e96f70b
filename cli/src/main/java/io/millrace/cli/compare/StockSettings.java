package io.millrace.cli.compare;

import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.jspecify.annotations.Nullable;

/** Turns a staged job's settings into those that stock Hadoop runs it with. */
final class StockSettings {
  private static final String LOCAL_FILE_SYSTEM = "fs.file.impl";
  private static final String OUR_DEFAULTS = "millrace-default.xml";

  private StockSettings() {}

  /**
   * Drops what Millrace added, and leads all that the job writes into the scratch folder.
   *
   * @param staged where the copy of the staged job is
   */
  static Configuration of(JobConf job, Path realOutput, Path output, Path staged, String temporary)
      throws IOException {
    Configuration conf = new Configuration(job);
    for (Map.Entry<String, String> setting : job) {
      String key = setting.getKey();
      String[] sources = job.getPropertySources(key);
      if (sources != null && Arrays.asList(sources).contains(OUR_DEFAULTS)) {
        conf.unset(key);
      } else if (!key.startsWith("mapreduce.job.cache.")) {
        String below = below(realOutput, setting.getValue());
        if (below != null && !isInput(new Path(realOutput + below), job)) {
          conf.set(key, output + below);
        }
      }
    }
    if (FastLocalFileSystem.class.getName().equals(conf.get(LOCAL_FILE_SYSTEM))) {
      conf.unset(LOCAL_FILE_SYSTEM);
    }
    anchor(MRJobConfig.CACHE_FILES, conf, job);
    anchor(MRJobConfig.CACHE_ARCHIVES, conf, job);
    conf.unset(MRJobConfig.MR_JOB_END_NOTIFICATION_URL);
    conf.set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
    conf.set(FileOutputFormat.OUTDIR, output.toString());
    conf.set(MRJobConfig.MAPREDUCE_JOB_DIR, staged.toString());
    conf.set("hadoop.tmp.dir", temporary);
    conf.set(MRConfig.LOCAL_DIR, temporary);
    return conf;
  }

  /** Makes the URIs in a setting absolute, since stock Hadoop has another working directory. */
  private static void anchor(String key, Configuration conf, JobConf job) throws IOException {
    List<String> anchored = new ArrayList<>();
    for (String entry : job.getStringCollection(key)) {
      URI uri = URI.create(entry);
      Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
      String link = uri.getRawFragment() == null ? "" : "#" + uri.getRawFragment();
      anchored.add(path.getFileSystem(job).makeQualified(path).toUri() + link);
    }
    if (!anchored.isEmpty()) {
      conf.set(key, String.join(",", anchored));
    }
  }

  /** What follows the directory in a value that is an absolute path to it or into it. */
  private static @Nullable String below(Path directory, String value) {
    String path = directory.toUri().getPath();
    for (String spelling : List.of(directory.toString(), path, "file://" + path)) {
      if (value.equals(spelling) || value.startsWith(spelling + "/")) {
        return value.substring(spelling.length());
      }
    }
    return null;
  }

  /** A driver may leave a file for its tasks in the output directory. */
  private static boolean isInput(Path path, Configuration conf) throws IOException {
    FileSystem files = path.getFileSystem(conf);
    return files.exists(path) && files.getFileStatus(path).isFile();
  }
}
