package io.millrace.tasktracker.isolation;

import io.millrace.tasktracker.isolation.Reachability.Use;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Decides when the job of an IDE or a test cannot share its driver's classes, as it would under
 * Hadoop's local runner. When unsure, it shares them.
 */
public final class SharedNeeds {
  private static final NameList EXITS =
      new NameList("java/lang/System.exit( java/lang/Runtime.exit( java/lang/Runtime.halt(");

  private SharedNeeds() {}

  /** Whether this is a streaming job without classes of its own, and so with nothing to share. */
  public static boolean onlyRunsCommands(Configuration job) {
    if (job.getRaw("stream.addenvironment") == null) {
      return false;
    }
    ConfiguredClasses configured = new ConfiguredClasses(job);
    JobClasses own = StreamingCommands.hiddenIn(new LoadersClasses(job.getClassLoader()));
    return configured.includes(StreamingCommands.CLASSES) && configured.reach(own).types.isEmpty();
  }

  /** Why the job needs processes, as a sentence; empty if it does not. */
  public static Optional<String> reason(Configuration job, boolean hasCacheLinks) {
    ClassLoader loader = job.getClassLoader();
    try {
      Reachability code = new ConfiguredClasses(job).reach(new LoadersClasses(loader));
      String opensLinks = hasCacheLinks ? ProcessCode.opensLinks(code) : null;
      if (opensLinks != null) {
        return Optional.of(opensLinks);
      }
      Use exit = code.findUse(EXITS);
      return exit == null || SharedStatics.sharesMutableStatics(job, loader)
          ? Optional.empty()
          : Optional.of(exit.describe() + ", which would end the driver.");
    } catch (UncheckedIOException | LinkageError | IndexOutOfBoundsException unreadable) {
      return Optional.empty();
    }
  }
}
