package io.millrace.cluster.wire;

/** Threads that neither keep a process alive nor hold on to the job that caused them. */
public final class Daemons {
  private Daemons() {}

  public static Thread create(String name, Runnable work) {
    Thread thread = new Thread(null, work, "millrace " + name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(Daemons.class.getClassLoader());
    return thread;
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = create(name, work);
    thread.start();
    return thread;
  }
}
