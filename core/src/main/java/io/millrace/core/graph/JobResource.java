package io.millrace.core.graph;

/**
 * A file that each tasktracker fetches once before it runs a job's tasks.
 *
 * @param uri where it lies, on any Hadoop file system
 * @param linkName the name by which tasks find it in their working directory
 */
public record JobResource(String uri, String linkName, Kind kind, boolean onClassPath) {
  /** What is done with the file once it is local. */
  public enum Kind {
    FILE,
    /** Unpacked; the link leads to the directory. */
    ARCHIVE,
    /** Goes on the class path together with its {@code classes/} and {@code lib/*}. */
    JOB_JAR
  }

  /** The same resource, read from a copy. */
  public JobResource at(String otherUri) {
    return new JobResource(otherUri, linkName, kind, onClassPath);
  }
}
