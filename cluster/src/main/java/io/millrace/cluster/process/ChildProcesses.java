package io.millrace.cluster.process;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.millrace.cluster.wire.Daemons;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.settings.Settings;
import io.millrace.core.tracker.AttemptId;
import io.millrace.core.tracker.Command;
import io.millrace.core.tracker.Report;
import io.millrace.core.tracker.Worker;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.jspecify.annotations.Nullable;

/**
 * One job's processes on a tasktracker daemon. The jobtracker sees only the daemon, and this gives
 * each attempt an idle process, of which it starts more as they are needed.
 */
public final class ChildProcesses {
  /** Brings the job's files to this machine. */
  public interface Files {
    void fetch() throws IOException, InterruptedException;
  }

  private final String job;
  private final OutputStream log;
  private final Consumer<Report> reports;
  private final Thread opener;

  /** What a slot must be told before its first attempt. */
  private final List<Command> history = new ArrayList<>();

  private final Map<String, Consumer<Command>> slots = new HashMap<>();
  private final Deque<String> idle = new ArrayDeque<>();
  private final Map<AttemptId, Command.Launch> waiting = new LinkedHashMap<>();
  private final Map<AttemptId, String> slotOfAttempt = new HashMap<>();
  private final Set<AttemptId> committing = new HashSet<>();
  private @Nullable JobProcesses processes;
  private int slotsAsked;
  private @Nullable String failure;
  private boolean closing;
  private boolean gone;

  private ChildProcesses(
      JobSpec job,
      Files files,
      Configuration daemon,
      Path scratch,
      OutputStream log,
      Consumer<Report> reports) {
    this.job = job.id();
    this.log = log;
    this.reports = reports;
    history.add(new Command.OpenJob(job));
    opener = Daemons.create("files of " + job.id(), () -> prepare(job, files, daemon, scratch));
  }

  /**
   * Starts to prepare a job, all of whose outputs must be materialized.
   *
   * @param daemon the tasktracker's settings, whose slots and memory the processes keep to
   * @param log gets a copy of what they print
   */
  public static ChildProcesses open(
      JobSpec job,
      Files files,
      Configuration daemon,
      Path scratch,
      OutputStream log,
      Consumer<Report> reports) {
    ChildProcesses children = new ChildProcesses(job, files, daemon, scratch, log, reports);
    children.opener.start();
    return children;
  }

  /** Never blocks. */
  public synchronized void obey(Command command) {
    if (command instanceof Command.Launch launch) {
      waiting.put(launch.attempt(), launch);
    } else if (command instanceof Command.GrantCommit grant) {
      committing.add(grant.attempt());
      forward(grant.attempt(), command);
    } else if (command instanceof Command.Kill kill) {
      if (waiting.remove(kill.attempt()) != null) {
        reports.accept(new Report.Killed(kill.attempt()));
      }
      forward(kill.attempt(), command);
    } else if (command instanceof Command.CloseJob) {
      closing = true;
      stop("The job is over", JobProcesses::close);
    } else {
      history.add(command);
      slots.values().forEach(slot -> slot.accept(command));
    }
    advance();
  }

  /** Ends all processes without warning. Their attempts fail. */
  public synchronized void kill() {
    stop("Its tasktracker has given up its work", JobProcesses::kill);
  }

  private void prepare(JobSpec spec, Files files, Configuration daemon, Path scratch) {
    Overseer overseer = new Slots();
    try {
      files.fetch();
      Configuration conf = new JobConf();
      conf.setClassLoader(ChildProcesses.class.getClassLoader());
      conf.addResource(spec.environment().configuration().open(), "job.xml");
      conf.setInt(Settings.SLOTS.key(), Settings.SLOTS.get(daemon));
      conf.setLong(Settings.MEMORY.key(), Settings.MEMORY.get(daemon));
      prepared(JobProcesses.prepare(overseer, spec, conf, scratch));
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      overseer.fail("The job's processes cannot be run: " + e);
      overseer.allGone();
    }
  }

  private synchronized void prepared(JobProcesses prepared) {
    processes = prepared;
    if (failure != null) {
      prepared.close();
    } else {
      slotsAsked = 1;
      prepared.start();
      advance();
    }
  }

  private void stop(String why, Consumer<JobProcesses> how) {
    failure = failure != null ? failure : why;
    if (processes != null) {
      how.accept(processes);
    } else if (!opener.equals(Thread.currentThread())) {
      opener.interrupt();
    }
  }

  private void forward(AttemptId attempt, Command command) {
    Consumer<Command> slot = slots.get(slotOfAttempt.get(attempt));
    if (slot != null) {
      slot.accept(command);
    }
  }

  private void advance() {
    if (failure == null && processes != null) {
      while (!idle.isEmpty() && !waiting.isEmpty()) {
        AttemptId next = waiting.keySet().iterator().next();
        slotOfAttempt.put(next, idle.pop());
        forward(next, requireNonNull(waiting.remove(next)));
      }
      for (; slotsAsked < slotOfAttempt.size() + waiting.size(); slotsAsked++) {
        processes.grow();
      }
    } else if (failure != null && gone) {
      for (AttemptId attempt : Sets.union(slotOfAttempt.keySet(), waiting.keySet())) {
        reports.accept(new Report.Failed(attempt, failure, committing.contains(attempt)));
      }
      slotOfAttempt.clear();
      waiting.clear();
      if (closing) {
        closing = false;
        reports.accept(new Report.JobClosed(job));
      }
    }
  }

  private final class Slots implements Overseer {
    @Override
    public void register(Worker slot, Consumer<Command> commands) {
      synchronized (ChildProcesses.this) {
        history.forEach(commands);
        slots.put(slot.id(), commands);
        idle.add(slot.id());
        advance();
      }
    }

    @Override
    public void report(String slot, Report report) {
      synchronized (ChildProcesses.this) {
        if (report instanceof Report.Ended end) {
          if (slotOfAttempt.remove(end.attempt()) == null) {
            return;
          }
          committing.remove(end.attempt());
          idle.push(slot);
        }
        reports.accept(report);
        advance();
      }
    }

    /** A slot outlives its processes here, so this comes only when all are being ended. */
    @Override
    public void slotLost(String slot, String reason, Report.@Nullable Failed culprit) {
      fail(reason);
    }

    @Override
    public void fail(String reason) {
      synchronized (ChildProcesses.this) {
        stop(reason, JobProcesses::close);
      }
    }

    @Override
    public void allGone() {
      synchronized (ChildProcesses.this) {
        gone = true;
        advance();
      }
    }

    @Override
    public void print(byte[] bytes, int length) {
      Overseer.super.print(bytes, length);
      try {
        log.write(bytes, 0, length);
      } catch (IOException e) {
        // The tasktracker's own log has it.
      }
    }
  }
}
