package io.millrace.mapreduce.task;

import io.millrace.core.graph.JobResource;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Keeps a job's cache URIs usable on a machine that does not have the client's local files. */
final class ShippedCache {
  private ShippedCache() {}

  /** Points each local URI at this machine's copy, which has the same file name. */
  static void redirect(JobConf conf, List<JobResource> resources) throws IOException {
    Map<String, Path> copies = new HashMap<>();
    for (JobResource resource : resources) {
      URI copy = URI.create(resource.uri());
      if ("file".equals(copy.getScheme())) {
        copies.putIfAbsent(resource.linkName() + "#" + new Path(copy).getName(), new Path(copy));
      }
    }
    for (String key : List.of(MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES)) {
      List<String> uris = new ArrayList<>();
      for (String uri : conf.getStringCollection(key)) {
        uris.add(redirect(URI.create(uri), copies, conf).toString());
      }
      if (!uris.isEmpty()) {
        conf.set(key, String.join(",", uris));
      }
    }
  }

  private static URI redirect(URI uri, Map<String, Path> copies, JobConf conf) throws IOException {
    String scheme = (uri.getScheme() != null ? uri : FileSystem.getDefaultUri(conf)).getScheme();
    String name = new Path(uri.getPath()).getName();
    String link = uri.getFragment() == null ? name : uri.getFragment();
    Path copy = copies.get(link + "#" + name);
    if (copy == null || !"file".equals(scheme)) {
      return uri;
    }
    try {
      return new URI(uri.getScheme(), null, copy.toUri().getPath(), uri.getFragment());
    } catch (URISyntaxException e) {
      throw new IOException("The copy of " + uri + " has no URI", e);
    }
  }
}
