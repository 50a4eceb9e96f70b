package io.millrace.cluster.process;

import io.millrace.cluster.control.Applicant;
import io.millrace.cluster.control.ControlClient;
import io.millrace.cluster.pages.PageClient;
import io.millrace.cluster.pages.PageServer;
import io.millrace.cluster.rpc.Audience;
import io.millrace.cluster.rpc.RpcClient;
import io.millrace.cluster.wire.Secret;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import io.millrace.tasktracker.OwnProcess;
import io.millrace.tasktracker.TaskTracker;
import io.millrace.tasktracker.exchange.RemotePages;
import io.millrace.tasktracker.memory.MemoryBudget;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.ApplicationClassLoader;

/** A process that runs one job's attempts, one at a time, until its standard input ends. */
public final class WorkerMain {
  static final String PROPERTIES = "driver.properties";
  static final String RESOURCES = "resources";
  static final String WORKING_DIRECTORY = "work";

  private static final int FAILED = 1;
  private static final int LINES_OF_STUCK_ATTEMPT = 12;

  private WorkerMain() {}

  /** The one argument is the job's directory. */
  public static void main(String[] args) {
    DataInputStream driver = new DataInputStream(System.in);
    System.setIn(InputStream.nullInputStream());
    try {
      Path jobDirectory = Path.of(args[0]);
      inheritProperties(jobDirectory.resolve(PROPERTIES));
      // The slow part of starting needs no orders, and the driver is still opening its port.
      UserGroupInformation.setConfiguration(new JobConf());
      Secret secret = Secret.read(jobDirectory);
      WorkerOrders orders = WorkerOrders.CODEC.decode(driver.readNBytes(driver.readInt()));
      serve(orders, jobDirectory, secret, driver);
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      e.printStackTrace();
      halt(FAILED);
    }
    System.exit(0);
  }

  /** Tasks in threads see the driver's properties, and so do these, unless they have their own. */
  private static void inheritProperties(Path file) throws IOException {
    Properties inherited = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      inherited.load(in);
    }
    inherited.forEach(System.getProperties()::putIfAbsent);
  }

  private static void serve(
      WorkerOrders orders, Path jobDirectory, Secret secret, InputStream driver)
      throws IOException, InterruptedException {
    Path directory = jobDirectory.resolve(orders.id());
    OwnProcess process =
        new OwnProcess(
            jobDirectory.resolve(RESOURCES),
            directory.resolve(WORKING_DIRECTORY),
            orders.flatClassPath(),
            WorkerMain::abandon);
    ClassLoader jobLoader = jobLoader(orders);
    var server = new InetSocketAddress(InetAddress.getLoopbackAddress(), orders.controlPort());
    // A JVM is slow to exit while threads wait on sockets, so these are closed first.
    try (RpcClient rpc = new RpcClient(server, secret, Duration.ZERO);
        ControlClient control = new ControlClient(request -> rpc.call(Audience.CONTROL, request));
        PageClient pages = orders.servesPages() ? new PageClient(secret) : null;
        TaskTracker tracker =
            new TaskTracker(
                new MemoryBudget(orders.memory(), 1),
                directory,
                job -> jobLoader,
                control::report,
                pages != null ? pages : RemotePages.NONE,
                process);
        PageServer served = orders.servesPages() ? new PageServer(secret, tracker::serve) : null) {
      String address = served != null ? served.address() : "";
      Worker worker =
          new Worker(
              orders.id(), "localhost", NetworkTopology.DEFAULT_RACK, 1, address, orders.job());
      control.join(
          new Applicant(worker, orders.memory(), null), tracker::obey, WorkerMain::disconnected);
      driver.transferTo(OutputStream.nullOutputStream());
    }
  }

  private static ClassLoader jobLoader(WorkerOrders orders) throws IOException {
    ClassLoader engine = ClassLoader.getSystemClassLoader();
    return orders.jobLoaderPath().isEmpty()
        ? engine
        : new ApplicationClassLoader(orders.jobLoaderPath(), engine, orders.systemClasses());
  }

  private static void disconnected(Throwable cause) {
    try {
      System.err.println("The connection to the driver broke: " + cause);
    } finally {
      halt(FAILED);
    }
  }

  /** The driver quotes these lines as the attempt's failure. */
  private static void abandon(Report.Ended end) {
    if (end instanceof Report.Failed failed) {
      failed.diagnostics().lines().limit(LINES_OF_STUCK_ATTEMPT).forEach(System.err::println);
    }
    System.err.println(end.attempt() + " ignores the request to stop, so its process ends");
    halt(FAILED);
  }

  private static void halt(int status) {
    Runtime.getRuntime().halt(status);
  }
}
