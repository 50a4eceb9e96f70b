package io.millrace.cluster.content;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.millrace.core.graph.Environment;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shipped file or directory. In a submitted job its URI stands where the client's path stood.
 *
 * @param directory whether the bytes are a zip file of a directory
 * @param name the last part of the client's path
 */
public record Content(String digest, boolean directory, String name) {
  private static final String SCHEME = "millrace-content";

  /** Null if the text is any other URI or path. */
  public static @Nullable Content parse(String uri) {
    if (!uri.startsWith(SCHEME + ":/")) {
      return null;
    }
    List<String> parts = Splitter.on('/').splitToList(URI.create(uri).getPath());
    return new Content(parts.get(1), parts.get(2).equals("directory"), parts.get(3));
  }

  /** All that a job needs. */
  public static List<Content> of(Environment environment) {
    List<String> uris = new ArrayList<>(environment.driverClassPath());
    environment.resources().forEach(resource -> uris.add(resource.uri()));
    return uris.stream().map(Content::parse).filter(Objects::nonNull).toList();
  }

  public static List<String> digests(Environment environment) {
    return of(environment).stream().map(Content::digest).distinct().toList();
  }

  public String uri() {
    String path = "/" + digest + (directory ? "/directory/" : "/file/") + name;
    return new org.apache.hadoop.fs.Path(SCHEME, null, path).toUri().toString();
  }

  static String digestOf(Path file) throws IOException {
    return com.google.common.io.Files.asByteSource(file.toFile()).hash(Hashing.sha256()).toString();
  }
}
