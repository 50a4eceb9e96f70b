package io.millrace.mapreduce.task;

/** Closes things after a failure without hiding it. */
final class Cleanup {
  private Cleanup() {}

  static void after(Throwable failure, AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception | Error e) {
      if (e != failure) {
        failure.addSuppressed(e);
      }
    }
  }
}
