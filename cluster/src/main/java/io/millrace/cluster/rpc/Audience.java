package io.millrace.cluster.rpc;

/** The protocols that share a port. */
public enum Audience {
  /** Commands and reports. */
  CONTROL(1),
  /** The methods of {@code JobTracker}. */
  JOBS(2),
  /** All else that a standalone jobtracker offers. */
  GATEWAY(3);

  final int tag;

  Audience(int tag) {
    this.tag = tag;
  }
}
