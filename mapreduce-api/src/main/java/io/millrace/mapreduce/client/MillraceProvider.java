package io.millrace.mapreduce.client;

import io.millrace.cluster.Driver;
import io.millrace.core.settings.HadoopDefaults;
import io.millrace.hdfsio.local.FastLocalFileSystem;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Takes the jobs whose {@code mapreduce.framework.name} is {@code millrace}. Hadoop hides what is
 * thrown here behind a message of its own, so settings are checked later, by the client.
 */
public final class MillraceProvider extends ClientProtocolProvider {
  private static final String FRAMEWORK = "millrace";

  private static final String RENEWER = "yarn.resourcemanager.principal";

  /** The source that Hadoop's option parser gives to a {@code -D}. */
  private static final String COMMAND_LINE = "from command line";

  @Override
  public @Nullable ClientProtocol create(Configuration conf) throws IOException {
    if (!FRAMEWORK.equalsIgnoreCase(conf.getTrimmed(MRConfig.FRAMEWORK_NAME))) {
      String[] sources = conf.getPropertySources(MRConfig.FRAMEWORK_NAME);
      if (!Driver.isStartedByLauncher()
          || (sources != null && Arrays.asList(sources).contains(COMMAND_LINE))) {
        return null;
      }
      conf.set(MRConfig.FRAMEWORK_NAME, FRAMEWORK);
    }
    JobControlAlarm.silence();
    nameTokenRenewer(conf);
    // The client's sleeps can be this short because each request for status waits for the end.
    HadoopDefaults.replace(conf, Job.COMPLETION_POLL_INTERVAL_KEY, "1");
    HadoopDefaults.replace(conf, Job.PROGRESS_MONITOR_POLL_INTERVAL_KEY, "1");
    // Hadoop's default publishes each task's files before the job has succeeded.
    HadoopDefaults.replace(conf, FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, "1");
    FastLocalFileSystem.install(conf);
    return new MillraceClient(conf);
  }

  @Override
  public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf)
      throws IOException {
    return create(conf);
  }

  /** Secure Hadoop fetches no token without a renewer, and takes YARN's principal for that. */
  private static void nameTokenRenewer(Configuration conf) throws IOException {
    if (UserGroupInformation.isSecurityEnabled() && conf.getTrimmed(RENEWER, "").isEmpty()) {
      conf.set(RENEWER, UserGroupInformation.getCurrentUser().getUserName());
    }
  }

  /** Jobs outlive the client that submitted them. */
  @Override
  public void close(ClientProtocol client) {}
}
