package io.millrace.benchmarks.chaos;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.SimpleTimeLimiter;
import com.google.common.util.concurrent.TimeLimiter;
import io.millrace.benchmarks.LoopbackHdfs;
import io.millrace.cli.RealDaemons;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of {@code benchmarks/chaos}, and the driver of all its jobs. */
@Command(
    name = "benchmarks/chaos",
    sortOptions = false,
    description = {
      "Runs small jobs of both APIs and modes on three tasktrackers and a MiniDFSCluster, while it"
          + " kills and suspends tasktrackers and the jobtracker, and stops a data node. Exits with 1"
          + " after a wrong output, a hang, a leftover file, or a failure that the faults do not excuse."
    })
public final class Chaos implements Callable<Integer> {
  private static final int JOBS_AT_ONCE = 4;
  private static final int DATA_NODES = 2;
  private static final int ONE_IN_PROCESSES = 15;
  private static final int LONGEST_CALM_MILLIS = 1_500;
  private static final Duration DEADLINE = Duration.ofMinutes(2);
  private static final List<String> MODES = List.of("pipelined", "materialized");

  private final java.nio.file.Path checkout =
      java.nio.file.Path.of(System.getProperty("io.millrace.checkout"));
  private final List<Program> programs = Program.all();
  private final TimeLimiter limiter = SimpleTimeLimiter.create(Executors.newCachedThreadPool());

  @Option(names = "--jobs", description = "How many; by default 100")
  int jobs = 100;

  @Option(
      names = "--seed",
      description = "Determines the faults and their pauses, but not what they hit; by default 1")
  long seed = 1;

  @Option(
      names = "--dir",
      description = "Gets a folder named chaos with the logs; by default benchmarks/target/data")
  java.nio.file.Path parent = checkout.resolve("benchmarks/target/data");

  @Option(names = "--help", usageHelp = true, description = "Print this text")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Chaos()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (jobs < 1) {
      throw new CommandLine.ParameterException(new CommandLine(this), "--jobs must be above zero");
    }
    java.nio.file.Path directory = parent.toAbsolutePath().resolve("chaos");
    FileUtils.deleteDirectory(directory.toFile());
    try (LoopbackHdfs hdfs = new LoopbackHdfs(directory, DATA_NODES);
        RealDaemons daemons =
            new RealDaemons(
                checkout,
                directory,
                "-Xmx256m -XX:TieredStopAtLevel=1",
                "-Dmillrace.timeout=" + Saboteur.TIMEOUT.toSeconds() + "s")) {
      FileSystem files = hdfs.cluster.getFileSystem();
      Numbers.writeTo(files);
      Random random = new Random(seed);
      Saboteur saboteur = new Saboteur(daemons, hdfs, random);
      Configuration conf = settings(daemons, files);
      Scoreboard board = new Scoreboard(jobs);

      ExecutorService drivers = Executors.newFixedThreadPool(JOBS_AT_ONCE);
      for (int job = 0; job < jobs; job++) {
        int number = job;
        boolean inProcesses = random.nextInt(ONE_IN_PROCESSES) == 0;
        drivers.execute(() -> run(number, inProcesses, new Configuration(conf), files, board));
      }
      // A job must end between two faults, or the next restart could hide that all are stuck.
      for (board.awaitProgress(); !board.isOver(); board.awaitProgress()) {
        Thread.sleep(random.nextInt(LONGEST_CALM_MILLIS));
        Saboteur.Fault fault = saboteur.next();
        board.fires(fault);
        saboteur.inflict(fault);
      }

      List<String> leftovers = Leftovers.await(files, daemons.scratch(), Saboteur.WORKERS + 1);
      leftovers.forEach(file -> System.out.println("Left over: " + file));
      board.print();
      System.out.println("Leftover files: " + leftovers.size());
      return board.keptPromise() && leftovers.isEmpty() ? 0 : 1;
    }
  }

  private static Configuration settings(RealDaemons daemons, FileSystem hdfs) {
    Configuration conf = daemons.clientConfiguration();
    FileSystem.setDefaultUri(conf, hdfs.getUri());
    conf.setInt("dfs.replication", DATA_NODES);
    conf.set(MRJobConfig.MR_AM_STAGING_DIR, "/staging");
    conf.set(MRConfig.LOCAL_DIR, daemons.scratch().toString());
    conf.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 50);
    return conf;
  }

  private void run(
      int job, boolean inProcesses, Configuration conf, FileSystem hdfs, Scoreboard board) {
    Program program = programs.get(job % programs.size());
    String description = program.name() + ", " + MODES.get(job % MODES.size());
    conf.set("millrace.mode", MODES.get(job % MODES.size()));
    if (inProcesses && program.classic()) {
      conf.set("millrace.isolation", "process");
      description += ", in processes";
    }
    conf.set(MRJobConfig.JOB_NAME, "chaos " + job);
    board.started(job);
    Verdict verdict;
    try {
      verdict =
          requireNonNull(limiter.callWithTimeout(() -> judge(program, job, conf, hdfs), DEADLINE));
    } catch (TimeoutException e) {
      verdict = new Verdict(Verdict.Kind.HUNG, "No end after " + DEADLINE.toSeconds() + " s");
    } catch (ExecutionException | InterruptedException | RuntimeException | Error e) {
      verdict = new Verdict(Verdict.Kind.FAILED, Throwables.getStackTraceAsString(e));
    }
    board.ended(job, description, verdict);
  }

  private static Verdict judge(Program program, int job, Configuration conf, FileSystem hdfs)
      throws IOException {
    Path directory = new Path("/jobs/" + job);
    String failure = null;
    try {
      program.driver().run(conf, directory);
    } catch (Exception e) {
      failure = e.toString();
    }
    return Judge.verdict(hdfs, Program.output(directory), program.expected(), failure);
  }
}
