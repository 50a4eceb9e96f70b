package io.millrace.tasktracker;

import io.millrace.core.graph.JobResource;
import io.millrace.tasktracker.isolation.StreamingCommands;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;

/** An attempt's directory as YARN lays it out: the job's links, and {@code tmp}. */
final class WorkingDirectory implements StreamingCommands.Directory {
  private final OpenJob job;
  private final Path path;
  private boolean prepared;

  WorkingDirectory(OpenJob job, Path attemptDirectory) {
    this.job = job;
    OwnProcess process = job.ownProcess();
    path = process != null ? process.workingDirectory() : attemptDirectory.resolve("work");
  }

  @Override
  public synchronized Path get() throws IOException {
    if (!prepared) {
      empty();
      for (Map.Entry<JobResource, Path> resource : job.resources().paths().entrySet()) {
        Path link = path.resolve(resource.getKey().linkName());
        if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
          Files.createDirectories(link.getParent());
          Files.createSymbolicLink(link, Files.readSymbolicLink(resource.getValue()));
        }
      }
      if (!Files.exists(path.resolve("tmp"))) {
        Files.createDirectories(path.resolve("tmp"));
      }
      prepared = true;
    }
    return path;
  }

  /** In a process of the job's own, ends what the attempt left running there. */
  void close() {
    if (job.ownProcess() != null) {
      System.out.flush();
      System.err.flush();
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
    }
  }

  private void empty() throws IOException {
    File[] leftovers = path.toFile().listFiles();
    for (File leftover : leftovers == null ? new File[0] : leftovers) {
      if (!FileUtil.fullyDelete(leftover, !Files.isSymbolicLink(leftover.toPath()))) {
        throw new IOException("Cannot remove " + leftover + ", which an earlier attempt left");
      }
    }
  }
}
