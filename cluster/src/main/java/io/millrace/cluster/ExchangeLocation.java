package io.millrace.cluster;

import io.millrace.core.settings.HadoopDefaults;
import io.millrace.core.settings.Settings;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Chooses the directory of a job's materialized pages. */
public final class ExchangeLocation {
  private ExchangeLocation() {}

  /** Beside YARN's staging directories on the default file system, where users may write. */
  public static String of(Configuration conf, String user, String job) throws IOException {
    FileSystem shared = FileSystem.get(conf);
    if (shared instanceof LocalFileSystem && Cluster.isEmbedded(conf)) {
      return local(Cluster.of(conf).scratch(conf).resolve(job + ".exchange"));
    } else if (shared instanceof LocalFileSystem
        && HadoopDefaults.applyTo(conf, MRJobConfig.MR_AM_STAGING_DIR)) {
      // Hadoop's default is under /tmp, which is neither private nor shared between machines.
      return local(Settings.HOME.get(conf).toAbsolutePath().resolve("exchange").resolve(job));
    }
    String root = conf.get(MRJobConfig.MR_AM_STAGING_DIR, MRJobConfig.DEFAULT_MR_AM_STAGING_DIR);
    return shared.makeQualified(new Path(root, user + "/.millrace/" + job)).toString();
  }

  private static String local(java.nio.file.Path directory) {
    return new Path("file", null, directory.toString()).toString();
  }
}
