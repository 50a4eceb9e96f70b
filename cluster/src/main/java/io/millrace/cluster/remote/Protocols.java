package io.millrace.cluster.remote;

import io.millrace.cluster.rpc.RemoteMethods;
import io.millrace.core.tracker.JobTracker;
import java.time.Duration;

/** The two interfaces that a standalone jobtracker serves. */
public final class Protocols {
  public static final RemoteMethods<JobTracker> JOBS = new RemoteMethods<>(JobTracker.class);
  public static final RemoteMethods<Gateway> GATEWAY = new RemoteMethods<>(Gateway.class);

  /** After this long without a byte of an answer, a call is given up or made again. */
  public static final Duration SILENCE = Duration.ofSeconds(10);

  private Protocols() {}
}
