package io.millrace.cluster.content;

import static java.util.Objects.requireNonNull;

import io.millrace.core.graph.JobResource;
import io.millrace.core.graph.Payload;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.fs.FileUtil;

/** The local files of one job on their way from its client to the jobtracker. */
public final class Shipment implements Closeable {
  /** The jobtracker's store. */
  public interface Destination {
    List<String> missingContent(List<String> digests) throws IOException, InterruptedException;

    /** As {@link ContentStore#write}. */
    boolean writeContent(String digest, long offset, Payload piece)
        throws IOException, InterruptedException;
  }

  private record Parcel(Path original, Path bytes) {}

  private final Path secret;
  private final Path archives;
  private final Map<String, Parcel> parcels = new LinkedHashMap<>();

  /** The file {@code secret} is never shipped as part of a class path's directory. */
  public Shipment(Path scratch, Path secret) throws IOException {
    this.secret = secret;
    archives = Files.createTempDirectory(scratch, "shipment-");
  }

  /** Adds those entries that exist, and returns the URIs that stand for them. */
  public List<String> addClassPath(List<String> entries) throws IOException {
    List<String> uris = new ArrayList<>();
    for (String entry : entries) {
      if (Files.exists(Path.of(entry))) {
        uris.add(add(Path.of(entry), true));
      }
    }
    return uris;
  }

  /** Adds the local resources. Tasktrackers read the others from their file systems. */
  public List<JobResource> addResources(List<JobResource> resources) throws IOException {
    List<JobResource> shipped = new ArrayList<>();
    for (JobResource resource : resources) {
      URI uri = URI.create(resource.uri());
      boolean local = "file".equals(uri.getScheme());
      shipped.add(local ? resource.at(add(Path.of(uri.getPath()), false)) : resource);
    }
    return shipped;
  }

  /** Sends what the destination lacks. */
  public void sendTo(Destination destination) throws IOException, InterruptedException {
    for (String digest : destination.missingContent(List.copyOf(parcels.keySet()))) {
      Parcel parcel = requireNonNull(parcels.get(digest));
      try {
        long offset = 0;
        while (!destination.writeContent(
            digest, offset, ContentStore.readPiece(parcel.bytes, offset))) {
          offset += ContentStore.PIECE_SIZE;
        }
      } catch (IOException e) {
        throw new IOException("Cannot ship " + parcel.original + ": " + e.getMessage(), e);
      }
    }
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(archives.toFile());
  }

  private String add(Path original, boolean onClassPath) throws IOException {
    boolean directory = Files.isDirectory(original);
    Path bytes = directory ? Files.createTempFile(archives, "directory", ".zip") : original;
    if (directory && onClassPath) {
      DirectoryArchive.packClassPath(original, secret, bytes);
    } else if (directory) {
      DirectoryArchive.pack(original, bytes);
    }
    String digest = Content.digestOf(bytes);
    parcels.put(digest, new Parcel(original, bytes));
    return new Content(digest, directory, Objects.toString(original.getFileName(), "root")).uri();
  }
}
