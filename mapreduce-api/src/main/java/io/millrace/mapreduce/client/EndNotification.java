package io.millrace.mapreduce.client;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URL;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.CustomJobEndNotifier;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Requests a job's end-notification URL, with the settings that YARN honours. */
final class EndNotification {
  private static final Logger LOG = LoggerFactory.getLogger(EndNotification.class);
  private static final int DEFAULT_PAUSE_MILLIS = 5000;

  private final Configuration conf;
  private final String template;
  private final int tries;
  private final int pauseMillis;
  private final int timeoutMillis;

  private EndNotification(Configuration job, String template) {
    conf = new Configuration(job);
    this.template = template;
    tries =
        Math.min(
            conf.getInt(MRJobConfig.MR_JOB_END_RETRY_ATTEMPTS, 0) + 1,
            conf.getInt(MRJobConfig.MR_JOB_END_NOTIFICATION_MAX_ATTEMPTS, 1));
    int pause =
        Math.min(
            conf.getInt(MRJobConfig.MR_JOB_END_RETRY_INTERVAL, DEFAULT_PAUSE_MILLIS),
            conf.getInt(
                MRJobConfig.MR_JOB_END_NOTIFICATION_MAX_RETRY_INTERVAL, DEFAULT_PAUSE_MILLIS));
    pauseMillis = pause < 0 ? DEFAULT_PAUSE_MILLIS : pause;
    timeoutMillis =
        conf.getInt(
            MRJobConfig.MR_JOB_END_NOTIFICATION_TIMEOUT,
            MRJobConfig.DEFAULT_MR_JOB_END_NOTIFICATION_TIMEOUT);
  }

  /** Null if the job asks for none. */
  static @Nullable EndNotification of(Configuration job) {
    String template = job.getTrimmed(MRJobConfig.MR_JOB_END_NOTIFICATION_URL, "");
    return template.isEmpty() ? null : new EndNotification(job, template);
  }

  /** Tries as often as allowed. A failure is only logged, since the job's outcome is settled. */
  void send(String job, String state) throws InterruptedException {
    String url = template.replace("$jobId", job).replace("$jobStatus", state);
    for (int attempt = 1; attempt <= tries; attempt++) {
      try {
        deliver(new URL(url));
        return;
      } catch (Exception e) {
        LOG.warn(
            "Cannot announce the end of {} to {} (try {} of {}): {}",
            job,
            url,
            attempt,
            tries,
            e.toString());
      }
      if (attempt < tries) {
        Thread.sleep(pauseMillis);
      }
    }
  }

  private void deliver(URL url) throws Exception {
    String custom = conf.getTrimmed(MRJobConfig.MR_JOB_END_NOTIFICATION_CUSTOM_NOTIFIER_CLASS, "");
    if (custom.isEmpty()) {
      request(url);
      return;
    }
    var type = conf.getClassByName(custom).asSubclass(CustomJobEndNotifier.class);
    if (!type.getDeclaredConstructor().newInstance().notifyOnce(url, conf)) {
      throw new IOException(custom + " returned false");
    }
  }

  private void request(URL url) throws IOException {
    var connection = (HttpURLConnection) url.openConnection(proxy());
    connection.setConnectTimeout(timeoutMillis);
    connection.setReadTimeout(timeoutMillis);
    try {
      if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
        throw new IOException("The server answered " + connection.getResponseCode());
      }
    } finally {
      connection.disconnect();
    }
  }

  /** The setting reads {@code [TYPE@]HOST:PORT}. Without a port it means no proxy. */
  private Proxy proxy() {
    String setting = conf.getTrimmed(MRJobConfig.MR_JOB_END_NOTIFICATION_PROXY, "");
    int at = setting.indexOf('@');
    HostAndPort address = HostAndPort.fromString(setting.substring(at + 1));
    if (!address.hasPort()) {
      return Proxy.NO_PROXY;
    }
    boolean socks = at >= 0 && setting.substring(0, at).equalsIgnoreCase("socks");
    return new Proxy(
        socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
        new InetSocketAddress(address.getHost(), address.getPort()));
  }
}
