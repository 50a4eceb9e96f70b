package io.millrace.mapreduce.client;

import io.millrace.core.graph.JobResource;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.jspecify.annotations.Nullable;

/** Reads a job's distributed cache out of its configuration. */
final class CacheEntries {
  private final Configuration conf;
  private final Set<String> classPath = new HashSet<>();
  private final Set<String> listed = new HashSet<>();
  private final Set<String> names = new HashSet<>();
  private final List<JobResource> resources = new ArrayList<>();

  private CacheEntries(Configuration conf) {
    this.conf = conf;
  }

  static List<JobResource> of(Configuration conf) throws IOException {
    CacheEntries entries = new CacheEntries(conf);
    entries.collect();
    return entries.resources;
  }

  private void collect() throws IOException {
    Path[] classPathFiles = orEmpty(JobContextImpl.getFileClassPaths(conf));
    for (Path path : classPathFiles) {
      classPath.add(absolute(path));
    }
    for (Path path : orEmpty(JobContextImpl.getArchiveClassPaths(conf))) {
      classPath.add(absolute(path));
    }
    addAll(JobContextImpl.getCacheArchives(conf), JobResource.Kind.ARCHIVE);
    addAll(JobContextImpl.getCacheFiles(conf), JobResource.Kind.FILE);
    // Libjars that are already on the staging file system are named only here, without a scheme.
    for (Path path : classPathFiles) {
      if (!listed.contains(absolute(path))) {
        Path local = FileSystem.getLocal(conf).makeQualified(new Path(path.toUri().getPath()));
        add(path.toUri().getScheme() == null ? local : path, null, JobResource.Kind.FILE);
      }
    }
  }

  private void addAll(URI @Nullable [] uris, JobResource.Kind kind) throws IOException {
    for (URI uri : uris == null ? new URI[0] : uris) {
      Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
      FileSystem files = path.getFileSystem(conf);
      if (path.getName().equals("*")) {
        if (uri.getFragment() != null) {
          throw new InvalidJobConfException(
              "The cache entry " + uri + " has both a wildcard and a link name");
        }
        for (FileStatus file : files.listStatus(path.getParent())) {
          add(file.getPath(), null, kind);
        }
      } else {
        add(files.makeQualified(path), uri.getFragment(), kind);
      }
    }
  }

  private void add(Path file, @Nullable String link, JobResource.Kind kind) throws IOException {
    String path = file.toUri().getPath();
    String name = link == null || link.isEmpty() ? file.getName() : link;
    if (name.startsWith("/")) {
      throw new InvalidJobConfException(
          "The link name of the cache entry " + file + " must be relative, but is " + name);
    }
    listed.add(path);
    // YARN's class path has every jar in the working directory, however it got there.
    boolean linkedAsJar = names.add(name) && name.endsWith(".jar") && !name.contains("/");
    resources.add(
        new JobResource(
            file.toUri().toString(), name, kind, linkedAsJar || classPath.contains(path)));
  }

  private String absolute(Path path) throws IOException {
    return (path.isUriPathAbsolute() ? path : path.getFileSystem(conf).makeQualified(path))
        .toUri()
        .getPath();
  }

  private static Path[] orEmpty(Path @Nullable [] paths) {
    return paths == null ? new Path[0] : paths;
  }
}
