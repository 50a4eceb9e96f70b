package io.millrace.mapreduce.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.millrace.mapreduce.testing.Engines;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.CustomJobEndNotifier;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.After;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class EndNotificationTest {
  private static final String PREFIX = "mapreduce.job.end-notification.";
  private static final BlockingQueue<String> CUSTOM = new LinkedBlockingQueue<>();

  @Rule public final Engines engines = new Engines();
  @Rule public final Timeout timeout = Timeout.seconds(90);

  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private HttpServer server;
  private String address;

  @Before
  public void startServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(exchange.getRequestURI().toString());
          exchange.sendResponseHeaders(refusals.getAndDecrement() > 0 ? 503 : 200, -1);
          exchange.close();
        });
    server.start();
    address = "127.0.0.1:" + server.getAddress().getPort();
  }

  @After
  public void stopServer() {
    server.stop(0);
  }

  @Test
  public void theUrlNamesTheJobAndItsOutcome() throws Exception {
    Job good = run(task -> "");
    assertThat(requests.take()).isEqualTo("/end?" + good.getJobID() + "=SUCCEEDED");

    Job bad =
        run(
            task -> {
              throw new IOException("boom");
            });
    assertThat(requests.take()).isEqualTo("/end?" + bad.getJobID() + "=FAILED");
  }

  @Test
  public void triesStopAtSuccessOrAtTheSitesLimit() throws Exception {
    Configuration conf =
        engines.millrace(
            PREFIX + "retry.attempts=9", PREFIX + "max.attempts=3", PREFIX + "retry.interval=1");
    for (int refused : new int[] {1, 9}) {
      refusals.set(refused);
      requests.clear();

      awaitNotification(run(conf, task -> ""));

      assertThat(requests).hasSize(refused == 1 ? 2 : 3);
    }
  }

  @Test
  public void aProxyIsAskedForTheWholeUrl() throws Exception {
    run(engines.millrace(PREFIX + "proxy=http@" + address), task -> "");

    assertThat(requests.take()).startsWith("http://" + address + "/end?");
  }

  @Test
  public void aCustomNotifierReplacesTheRequest() throws Exception {
    Job job =
        run(
            engines.millrace(PREFIX + "custom-notifier-class=" + Notifier.class.getName()),
            task -> "");

    awaitNotification(job);

    assertThat(CUSTOM).containsExactly(job.getJobID() + "=SUCCEEDED");
    assertThat(requests).isEmpty();
  }

  @Test
  public void aDriverThatExitsAtOnceStillNotifies() throws Exception {
    refusals.set(1);
    Process driver =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                HastyDriver.class.getName(),
                engines.newFolder().toString(),
                "http://" + address + "/$jobStatus")
            .redirectErrorStream(true)
            .redirectOutput(engines.newFile())
            .start();

    assertThat(driver.waitFor()).isZero();
    assertThat(requests).containsExactly("/SUCCEEDED", "/SUCCEEDED");
  }

  private Job run(Probe.Action action) throws Exception {
    return run(engines.millrace(), action);
  }

  private Job run(Configuration conf, Probe.Action action) throws Exception {
    conf.set(PREFIX + "url", "http://" + address + "/end?$jobId=$jobStatus");
    Job job = engines.job(conf, Probe.of(engines, 1, action));
    job.waitForCompletion(false);
    return job;
  }

  private static void awaitNotification(Job job) throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("millrace " + job.getJobID())) {
        thread.join();
      }
    }
  }

  public static class Notifier implements CustomJobEndNotifier {
    @Override
    public boolean notifyOnce(URL url, Configuration conf) {
      return CUSTOM.add(url.getQuery());
    }
  }

  /** Exits well before the second try is due. */
  public static class HastyDriver {
    public static void main(String[] args) throws Exception {
      JobConf conf = new JobConf();
      conf.set("mapreduce.framework.name", "millrace");
      conf.set("millrace.home", args[0] + "/.home");
      conf.setJobEndNotificationURI(args[1]);
      conf.setInt(PREFIX + "retry.attempts", 1);
      conf.setInt(PREFIX + "retry.interval", 500);
      Job job = Job.getInstance(conf);
      FileInputFormat.addInputPath(job, new Path(args[0]));
      FileOutputFormat.setOutputPath(job, new Path(args[0], "_out"));
      System.exit(job.waitForCompletion(false) ? 0 : 1);
    }
  }
}
