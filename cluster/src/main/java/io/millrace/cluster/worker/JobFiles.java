package io.millrace.cluster.worker;

import io.millrace.cluster.content.Content;
import io.millrace.cluster.content.ContentStore;
import io.millrace.cluster.remote.Gateway;
import io.millrace.cluster.rpc.UnreachableException;
import io.millrace.core.graph.Environment;
import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.JobSpec;
import io.millrace.core.graph.Payload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One job's shipped files in a tasktracker's cache, where they stay while the job is open. */
final class JobFiles {
  /** The job, with the paths at which its files are once they have been fetched. */
  final JobSpec local;

  private static final long RETRY_MILLIS = 200;

  private final Environment shipped;
  private final ContentStore cache;
  private final Gateway gateway;
  private volatile boolean fetched;

  JobFiles(JobSpec job, ContentStore cache, Gateway gateway) {
    this.cache = cache;
    this.gateway = gateway;
    shipped = job.environment();
    cache.pin(Content.digests(shipped));

    List<JobResource> resources = new ArrayList<>();
    for (JobResource resource : shipped.resources()) {
      Content content = Content.parse(resource.uri());
      resources.add(content == null ? resource : resource.at(uriOf(cache.path(content))));
    }
    List<String> classPath = new ArrayList<>();
    for (String entry : shipped.driverClassPath()) {
      Content content = Content.parse(entry);
      classPath.add(content == null ? entry : cache.path(content).toString());
    }
    local = job.with(job.graph(), shipped.withResources(resources).withDriverClassPath(classPath));
  }

  /** Returns once all files are here. Any number of threads may ask. */
  void fetch() throws IOException, InterruptedException {
    if (!fetched) {
      for (Content content : Content.of(shipped)) {
        cache.fetch(content, this::read);
      }
      fetched = true;
    }
  }

  void release() {
    cache.unpin(Content.digests(shipped));
  }

  /** An outage is not the attempt's fault. If it lasts, the lease ends and interrupts this. */
  private Payload read(String digest, long offset) throws IOException, InterruptedException {
    while (true) {
      try {
        return gateway.readContent(digest, offset);
      } catch (UnreachableException e) {
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private static String uriOf(Path file) {
    return new org.apache.hadoop.fs.Path("file", null, file.toString()).toUri().toString();
  }
}
